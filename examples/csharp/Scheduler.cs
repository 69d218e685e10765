// Timers for C#, on one thread.  Times are in seconds.  Main.cs shows their use.
#nullable enable
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using GameSched.Details;
using static GameSched.Details.NativeMethods;

namespace GameSched {

// Call Frame once a frame, or in an engine that keeps time, FixedUpdate and Update.
// Call Dispose at the end: that frees its timers, owners and clocks too.
public sealed class Scheduler : IDisposable {
	public const double EveryPass = -1;
	const int MostNested = 100; // as in sched_schedule(3)
	const uint RunsUnlimited = uint.MaxValue;

	internal readonly Pool Pool;
	// Finalizers run on another thread, so they leave their work for the next frame.
	internal readonly ConcurrentQueue<TimerGroup> Collected = new ConcurrentQueue<TimerGroup>();
	readonly HashSet<IntPtr> blocks = new HashSet<IntPtr>();
	readonly IntPtr loop, taken;
	IntPtr source;
	List<Exception>? errors;
	int nested;
	bool inFrame;

	static Scheduler() { FindLibrary(); }

	public Scheduler()
	{
		sched_loop_init(loop = Allocate(Kind.Loop));
		taken = Allocate(IntPtr.Size);
		Pool = new Pool(this);
		Game = new Clock(this, sched_loop_game(loop), false);
		Real = new Clock(this, sched_loop_real(loop), true);
	}

	public Clock Game { get; }
	public Clock Real { get; }
	public int Count => Pool.InUse;
	internal bool Disposed { get; private set; }

	// Runs the action after the delay, at once for 0, or in each Update for EveryPass.
	public GameTimer Schedule(double delay, Action action, Owner? owner = null,
				  Clock? clock = null) =>
		Schedule(Phase.Update, delay, action, owner, clock);

	// Runs it after each period, so many times or for ever.  Game time loses no beat.
	public GameTimer Repeat(double period, Action action, Owner? owner = null,
				Clock? clock = null, int? runs = null) =>
		Repeat(Phase.Update, period, action, owner, clock, runs);

	// Runs the script at once.  Each number that it yields is a wait, and these do not drift.
	// A wait of 0 lasts until the next pass.
	public GameTimer Start(IEnumerable<double> script, Owner? owner = null,
			       Clock? clock = null) =>
		Start(Phase.Update, script, owner, clock);

	// The same three, in the fixed steps.
	public GameTimer ScheduleFixed(double delay, Action action, Owner? owner = null,
				       Clock? clock = null) =>
		Schedule(Phase.Fixed, delay, action, owner, clock);

	public GameTimer RepeatFixed(double period, Action action, Owner? owner = null,
				     Clock? clock = null, int? runs = null) =>
		Repeat(Phase.Fixed, period, action, owner, clock, runs);

	public GameTimer StartFixed(IEnumerable<double> script, Owner? owner = null,
				    Clock? clock = null) =>
		Start(Phase.Fixed, script, owner, clock);

	// Runs the fixed steps and then Update.  What actions threw is thrown once all have run.
	public void Frame(double seconds)
	{
		BeginFrame();
		if (Pool.HasSource)
			throw new InvalidOperationException("The engine keeps time: call Update");
		Check(sched_loop_advance(loop, Flicks(seconds)));
		while (!Disposed && sched_loop_step_due(loop) != 0)
			Pass(Phase.Fixed);
		Pass(Phase.Update);
		EndFrame();
	}

	// From now on an engine keeps game time, and this is its reading.  No wait changes.
	public void Follow(double gameTime)
	{
		BeginFrame();
		if (double.IsNaN(gameTime) || double.IsInfinity(gameTime))
			throw new ArgumentOutOfRangeException(nameof(gameTime));

		bool first = !Pool.HasSource;

		Pool.HasSource = true;
		if (first)
			EngineTime.Init(source = Allocate(EngineTime.Size));
		EngineTime.Write(source, Flicks(gameTime));
		if (first)
			Check(sched_loop_set_source(loop, source));
	}

	// One fixed step, at the engine's time.
	public void FixedUpdate(double gameTime)
	{
		Follow(gameTime);
		Pass(Phase.Fixed);
		EndFrame();
	}

	// One Update, at the engine's time.  The real clock gains realSeconds.
	public void Update(double gameTime, double realSeconds)
	{
		if (!(realSeconds >= 0))
			throw new ArgumentOutOfRangeException(nameof(realSeconds));
		Follow(gameTime);
		Check(sched_loop_advance(loop, Flicks(realSeconds)));
		Pass(Phase.Update);
		EndFrame();
	}

	public void Dispose()
	{
		if (Disposed)
			return;
		foreach (Slot slot in Pool.Slots)
			if (slot.InUse)
				slot.Cancel();
		sched_loop_fini(loop);
		foreach (IntPtr block in new List<IntPtr>(blocks))
			Free(block);
		Disposed = true;
	}

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	GameTimer Schedule(Phase phase, double delay, Action action, Owner? owner, Clock? clock)
	{
		if (!(delay > 0))
			return ScheduleWithoutDelay(phase, delay, action, owner, clock);

		Slot slot = NewSlot(Mode.Once, action, phase, owner, clock);

		slot.Restart(Flicks(delay));
		return new GameTimer(slot);
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	GameTimer ScheduleWithoutDelay(Phase phase, double delay, Action action, Owner? owner,
				       Clock? clock)
	{
		if (delay != 0 && delay != EveryPass)
			throw new ArgumentOutOfRangeException(nameof(delay));

		Mode mode = delay == 0 ? Mode.Once : Mode.EveryPass;
		Slot slot = NewSlot(mode, action, phase, owner, clock);
		var timer = new GameTimer(slot);

		if (mode == Mode.EveryPass) {
			Check(sched_node_each_tick(slot.Node, slot.Queue));
		} else if (owner != null && owner.Paused) {
			slot.Restart(0);
		} else {
			slot.Cancel();
			RunAtOnce(action, timer);
		}
		return timer;
	}

	GameTimer Repeat(Phase phase, double period, Action action, Owner? owner, Clock? clock,
			 int? runs)
	{
		if (!(period > 0))
			throw new ArgumentOutOfRangeException(nameof(period));
		if (runs < 0)
			throw new ArgumentOutOfRangeException(nameof(runs));

		Mode mode = runs == null ? Mode.Repeater : Mode.CountedRepeater;
		Slot slot = NewSlot(mode, action, phase, owner, clock);
		var timer = new GameTimer(slot);

		Check(sched_node_every_n(slot.Node, slot.Queue, Flicks(period), Flicks(period),
					 (uint?)runs ?? RunsUnlimited));
		if (runs == 0)
			timer.Cancel();
		return timer;
	}

	GameTimer Start(Phase phase, IEnumerable<double> script, Owner? owner, Clock? clock)
	{
		if (script == null)
			throw new ArgumentNullException(nameof(script));

		var run = new Script(script.GetEnumerator(), (clock ?? Game).IsWallTime);

		run.Slot = NewSlot(Mode.Script, run.Resume, phase, owner, clock);
		run.Timer = new GameTimer(run.Slot);
		run.Slot.Restart(0); // for a paused owner; otherwise the first wait replaces this
		if (owner == null || !owner.Paused)
			RunAtOnce(run.Begin, run.Timer);
		return run.Timer;
	}

	// All that can be refused is refused here, before a slot is taken.
	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	Slot NewSlot(Mode mode, Action action, Phase phase, Owner? owner, Clock? clock)
	{
		bool inGroup = owner != null || clock != null;

		if (action == null)
			throw new ArgumentNullException(nameof(action));
		if (inGroup)
			Admit(owner, clock ?? Game);

		IntPtr queue = (clock ?? Game).Queue(phase);
		Slot slot = Pool.Take();

		slot.Fill(mode, action, queue);
		if (inGroup)
			slot.Join(owner, clock ?? Game);
		return slot;
	}

	void Admit(Owner? owner, Clock clock)
	{
		if (clock.Scheduler != this || (owner != null && owner.Scheduler != this))
			throw new ArgumentException("The owner or clock is of another scheduler");
		if (owner != null && owner.Disposed)
			owner.Refuse();
	}

	void RunAtOnce(Action action, GameTimer timer)
	{
		if (nested == MostNested) {
			timer.Cancel();
			throw new InvalidOperationException("Immediate runs nest too deeply");
		}
		nested++;
		try {
			action();
		} finally {
			nested--;
		}
	}

	void BeginFrame()
	{
		if (Disposed)
			throw new ObjectDisposedException(nameof(Scheduler));
		// The library cannot tell this from a caller that has stopped taking.
		if (inFrame)
			throw new InvalidOperationException("Frame was called from inside a frame");
		while (!Collected.IsEmpty && Collected.TryDequeue(out TimerGroup? group))
			group.Dispose();
	}

	void EndFrame()
	{
		List<Exception>? thrown = errors;

		errors = null;
		if (thrown != null)
			throw new AggregateException(thrown);
	}

	// The handler is out here since calls to C are slower inside a try.
	void Pass(Phase phase)
	{
		inFrame = true;
		while (inFrame) {
			try {
				TakeAll(phase);
			} catch (Exception error) {
				(errors ??= new List<Exception>()).Add(error);
			}
		}
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	void TakeAll(Phase phase)
	{
		int result = 0;

		while (!Disposed) {
			Pool.Settle();
			if ((result = sched_loop_take(loop, phase, taken)) <= 0)
				break;
			Pool.SlotOf(Marshal.ReadIntPtr(taken)).Run();
		}
		inFrame = false;
		Check(result);
	}

	internal IntPtr Allocate(Kind kind) => Allocate((int)sched_size(kind));

	internal IntPtr Allocate(int size)
	{
		if (Disposed)
			throw new ObjectDisposedException(nameof(Scheduler));

		IntPtr block = Marshal.AllocHGlobal(size);

		blocks.Add(block);
		return block;
	}

	internal void Free(IntPtr block)
	{
		blocks.Remove(block);
		Marshal.FreeHGlobal(block);
	}
}

}
