// The C# binding against a scanned list.  run.sh describes the race, and gives its arguments.
using System;
using System.Globalization;
using GameSched;

// The deadlines lie side by side, a timer is an index, and nothing is allocated.
sealed class ScannedList {
	readonly double[] ends, periods;
	readonly Action[] actions;
	readonly int[] free;
	int freeCount, used;
	double now;

	public ScannedList(int capacity)
	{
		ends = new double[capacity];
		periods = new double[capacity];
		actions = new Action[capacity];
		free = new int[capacity];
	}

	public int Add(double delay, double period, Action action)
	{
		int timer = freeCount > 0 ? free[--freeCount] : used++;

		ends[timer] = now + delay;
		periods[timer] = period;
		actions[timer] = action;
		return timer;
	}

	public void Restart(int timer, double delay) => ends[timer] = now + delay;

	public void Cancel(int timer)
	{
		ends[timer] = double.PositiveInfinity;
		actions[timer] = null;
		free[freeCount++] = timer;
	}

	public void Frame(double seconds)
	{
		now += seconds;
		for (int timer = NextDue(0); timer < ends.Length; timer = NextDue(timer + 1))
			Run(timer);
	}

	// A loop with no call in it is the faster.
	int NextDue(int timer)
	{
		double[] all = ends;
		double time = now;

#if VECTORS
		var times = new System.Numerics.Vector<double>(time);
		int width = System.Numerics.Vector<double>.Count;

		while (timer <= all.Length - width && System.Numerics.Vector.GreaterThanAll(
			       new System.Numerics.Vector<double>(all, timer), times))
			timer += width;
#endif
		while ((uint)timer < (uint)all.Length && all[timer] > time)
			timer++;
		return timer;
	}

	void Run(int timer)
	{
		Action action = actions[timer];

		if (periods[timer] > 0)
			ends[timer] += periods[timer];
		else
			Cancel(timer);
		action();
	}
}

// A crowd of actors with a timer each.  Both sides draw the same numbers.
abstract class Side {
	protected readonly Action[] Actions;
	readonly string kind;
	readonly double shortest, longest, perFrame;
	readonly uint[] dice; // one for each actor, so that the order within a frame is no matter
	uint choice = 1;
	double owed;

	public long Operations;

	protected Side(string kind, int count, double shortest, double longest, double rate)
	{
		this.kind = kind;
		this.shortest = shortest;
		this.longest = longest;
		perFrame = rate * count / 60;
		Actions = new Action[count];
		dice = new uint[count];
	}

	protected abstract void After(int actor, double delay);
	protected abstract void Every(int actor, double period);
	protected abstract void Restart(int actor, double delay);
	protected abstract void Replace(int actor, double delay);
	protected abstract void Frame(double seconds);

	static double Draw(ref uint die) => (die = die * 1664525 + 1013904223) / 4294967296.0;
	double Delay(int actor) => shortest + (longest - shortest) * Draw(ref dice[actor]);

	public void Begin()
	{
		for (int i = 0; i < Actions.Length; i++) {
			int actor = i;

			dice[actor] = (uint)actor * 2654435761;
			if (kind == "repeaters") {
				Actions[actor] = () => Operations++;
				Every(actor, Delay(actor));
			} else {
				Actions[actor] = () => {
					Operations++;
					After(actor, Delay(actor));
				};
				After(actor, Delay(actor));
			}
		}
	}

	public void Play(int frames)
	{
		bool restarts = kind == "restarts";

		for (int frame = 0; frame < frames; frame++) {
			for (owed += perFrame; owed >= 1; owed--, Operations++) {
				int actor = (int)(Draw(ref choice) * Actions.Length);

				if (restarts)
					Restart(actor, Delay(actor));
				else
					Replace(actor, Delay(actor));
			}
			Frame(1.0 / 60);
		}
	}
}

sealed class OnBinding : Side, IDisposable {
	readonly Scheduler scheduler = new Scheduler();
	readonly GameTimer[] timers;

	public OnBinding(string kind, int count, double shortest, double longest, double rate)
		: base(kind, count, shortest, longest, rate) => timers = new GameTimer[count];

	protected override void After(int actor, double delay) =>
		timers[actor] = scheduler.Schedule(delay, Actions[actor]);
	protected override void Every(int actor, double period) =>
		scheduler.Repeat(period, Actions[actor]);
	protected override void Restart(int actor, double delay) =>
		timers[actor].TryRestart(delay);
	protected override void Frame(double seconds) => scheduler.Frame(seconds);
	public void Dispose() => scheduler.Dispose();

	protected override void Replace(int actor, double delay)
	{
		timers[actor].Cancel();
		After(actor, delay);
	}
}

sealed class OnList : Side {
	readonly ScannedList list;
	readonly int[] timers;

	public OnList(string kind, int count, double shortest, double longest, double rate)
		: base(kind, count, shortest, longest, rate)
	{
		list = new ScannedList(count);
		timers = new int[count];
	}

	protected override void After(int actor, double delay) =>
		timers[actor] = list.Add(delay, 0, Actions[actor]);
	protected override void Every(int actor, double period) =>
		list.Add(period, period, Actions[actor]);
	protected override void Restart(int actor, double delay) =>
		list.Restart(timers[actor], delay);
	protected override void Frame(double seconds) => list.Frame(seconds);

	protected override void Replace(int actor, double delay)
	{
		list.Cancel(timers[actor]);
		After(actor, delay);
	}
}

static class Race {
	static double Number(string text) => double.Parse(text, CultureInfo.InvariantCulture);

	[System.Runtime.InteropServices.DllImport("libc.so.6")] static extern IntPtr clock();

	static double ProcessorTime() => (long)clock() / 1e6;

	// Plays for so much processor time, and gives the nanoseconds of a frame.
	static double Turn(Side side, int batch, double seconds)
	{
		double start = ProcessorTime(), spent;
		long played = 0;

		do {
			side.Play(batch);
			played += batch;
		} while ((spent = ProcessorTime() - start) < seconds);
		return spent * 1e9 / played;
	}

	static void Main(string[] words)
	{
		string kind = words[0];
		int count = (int)Number(words[1]), settling = (int)Number(words[5]);
		int turns = (int)Number(words[6]), batch = Math.Max(30, 200000 / count);
		double shortest = Number(words[2]), longest = Number(words[3]);
		double rate = Number(words[4]), turn = Number(words[7]);

		using var ours = new OnBinding(kind, count, shortest, longest, rate);
		var list = new OnList(kind, count, shortest, longest, rate);
		var sides = new (string Name, Side Side)[] { ("binding", ours), ("list", list) };

		foreach (var (name, side) in sides) {
			side.Begin();
			side.Play(settling);
			Console.WriteLine($"operations {name} {side.Operations}");
		}
		for (int i = 0; i < turns; i++)
			foreach (var (name, side) in sides)
				Console.WriteLine($"turn {name} {Turn(side, batch, turn):0}");
	}
}
