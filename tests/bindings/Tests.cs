// What examples/csharp promises.
using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.InteropServices;
using GameSched;
using GameSched.Details;

static class Tests {
	static Scheduler scheduler;
	static readonly List<string> log = new List<string>();

	static Action Note(string word) => () => log.Add(word);
	static void Logged(string want) => Same(string.Join(" ", log), want);

	static void Same<T>(T got, T want)
	{
		if (!got.Equals(want))
			throw new Exception($"got {got}, not {want}");
	}

	static T Throws<T>(Action action) where T : Exception
	{
		try {
			action();
		} catch (T error) {
			return error;
		}
		throw new Exception($"no {typeof(T)}");
	}

	static void Play(int seconds)
	{
		for (int i = 0; i < seconds * 60; i++)
			scheduler.Frame(1.0 / 60);
	}

	// Mono takes any word on a stack for a reference, so garbage is made on a stack that goes.
	static void Apart(Action action)
	{
		var thread = new System.Threading.Thread(() => action());

		thread.Start();
		thread.Join();
	}

	// Each round frees one level of nested clocks.
	static void Collect()
	{
		for (int i = 0; i < 4; i++) {
			GC.Collect();
			GC.WaitForPendingFinalizers();
			Apart(() => scheduler.Frame(0));
		}
	}

	// glibc's struct mallinfo2.
	[StructLayout(LayoutKind.Sequential)]
	struct Heap {
		public UIntPtr Arena, Chunks, FastChunks, Maps, Mapped, Unused, Fast;
		public UIntPtr InUse, Free, Top;
	}

	[DllImport("libc.so.6")] static extern Heap mallinfo2();

	// Each body allocates many times the slack, which is for the runtime's own use of malloc.
	static void LeaksNothing(Action body)
	{
		Apart(body);
		Collect();

		long before = (long)mallinfo2().InUse;

		Apart(body);
		Collect();

		long growth = (long)mallinfo2().InUse - before;

		if (growth > 200000)
			throw new Exception($"the heap grew by {growth} bytes");
	}

	static void Test(string name, Action body)
	{
		log.Clear();
		using (scheduler = new Scheduler()) {
			body();
			Same(scheduler.Count, 0);
		}
		Console.WriteLine("csharp: " + name);
	}

	static void Main()
	{
		Scheduling();
		Scripts();
		Imports();
		Failures();
		Lifetimes();
		Crowds();
	}

	static void Scheduling()
	{
		Test("a delay, at once, every pass, and cancel", () => {
			GameTimer each = scheduler.Schedule(Scheduler.EveryPass, Note("each"));

			scheduler.Schedule(1, Note("later"));
			scheduler.Schedule(0.5, Note("never")).Cancel();
			Same(scheduler.Schedule(0, Note("now")).Pending, false);
			scheduler.Frame(0);
			scheduler.Frame(0);
			each.Cancel();
			Logged("now each each");
			Play(1);
			Logged("now each each later");
		});
		Test("fixed steps run before Update", () => {
			var steps = scheduler.ScheduleFixed(Scheduler.EveryPass, Note("step"));

			scheduler.Schedule(0.001, Note("update"));
			scheduler.ScheduleFixed(0.02, Note("fixed"));
			scheduler.Frame(3.0 / 60);
			steps.Cancel();
			Logged("step step fixed step update");
		});
		Test("an owner pauses and cancels its own timers", () => {
			var owner = new Owner(scheduler);

			scheduler.Schedule(1, Note("held"), owner);
			scheduler.Schedule(3, Note("never"), owner);
			scheduler.Schedule(1, Note("free"));
			owner.Pause();
			scheduler.Schedule(0, Note("first"), owner);
			Play(2);
			Logged("free");
			owner.Resume();
			Play(1);
			owner.Cancel();
			Logged("free first held");
		});
		Test("clocks scale and nest", () => {
			var fast = new Clock(scheduler.Game) { TimeScale = 2 };
			var faster = new Clock(fast) { TimeScale = 2 };

			scheduler.Schedule(4, Note("faster"), clock: faster);
			scheduler.Schedule(1, Note("real"), clock: scheduler.Real);
			scheduler.Game.TimeScale = 0;
			Play(1);
			Logged("real");
			scheduler.Game.TimeScale = 1;
			Play(1);
			Logged("real faster");
			Same(fast.Time, fast.TimeScale);
		});
	}

	// Each step is a wait, or an action.
	static IEnumerable<double> Steps(params object[] steps)
	{
		foreach (object step in steps) {
			if (step is Action action)
				action();
			else
				yield return (double)step;
		}
	}

	static void Scripts()
	{
		Test("a script runs at once, or when its owner is resumed", () => {
			var owner = new Owner(scheduler);

			owner.Pause();
			scheduler.Start(Steps(Note("held"), 0.5, Note("too")), owner);
			scheduler.StartFixed(Steps(Note("now"), 0.5, Note("later")));
			Logged("now");
			Play(1);
			owner.Resume();
			Play(1);
			Logged("now later held too");
		});
		Test("a cancel or a pause inside a script takes effect at its next wait", () => {
			var dead = new Owner(scheduler);
			var stunned = new Owner(scheduler);
			Action dies = dead.Cancel, stuns = stunned.Pause;
			Action replaces = () => scheduler.Schedule(1, Note("new"));

			scheduler.Start(Steps(0.1, dies, replaces, 0.1, Note("never")), dead);
			scheduler.Start(Steps(0.1, stuns, Note("hit"), 0.1, Note("woke")), stunned);
			Play(2);
			Logged("hit new");
			stunned.Resume();
			Play(1);
			Logged("hit new woke");
		});
		Test("a script that throws, or yields a bad wait, ends", () => {
			Action throws = () => throw new FormatException();

			Throws<FormatException>(() => scheduler.Start(Steps(throws)));
			Throws<ArgumentException>(() => scheduler.Start(Steps(-1.0)));
			scheduler.Start(Steps(0.1, double.NaN, Note("never")));
			Throws<AggregateException>(() => Play(1));
			Play(1);
			Logged("");
		});
	}

	static void Imports()
	{
		Test("every import is cdecl, as 32-bit Windows needs", () => {
			const BindingFlags hidden = BindingFlags.Static | BindingFlags.NonPublic;
			var imports = Array.FindAll(typeof(NativeMethods).GetMethods(hidden),
				method => (method.Attributes & MethodAttributes.PinvokeImpl) != 0);

			Same(imports.Length > 30, true);
			foreach (MethodInfo method in imports) {
				var import = method.GetCustomAttribute<DllImportAttribute>();

				Same(import.CallingConvention, CallingConvention.Cdecl);
			}
		});
		Test("seconds become the flicks that they do in C", () => {
			var random = new Random(1);

			for (int i = 0; i < 1000000; i++) {
				double flicks = Math.Pow(2, random.NextDouble() * 70 - 5);
				double nearTie = Math.Floor(flicks) + 0.5;
				double seconds = (i % 2 == 0 ? flicks : nearTie) / 705600000;

				Same(NativeMethods.Flicks(seconds),
				     NativeMethods.sched_time_from_seconds(seconds));
			}
		});
	}

	static void Failures()
	{
		Test("an action that schedules itself with no delay is refused, as in C", () => {
			int runs = 0;

			void Again()
			{
				runs++;
				scheduler.Schedule(0, Again);
			}
			IEnumerable<double> Nested()
			{
				scheduler.Start(Nested());
				yield return 1;
			}

			Throws<InvalidOperationException>(() => scheduler.Schedule(0, Again));
			Same(runs, 100);
			Throws<InvalidOperationException>(() => scheduler.Start(Nested()));
			scheduler.Schedule(0, Note("ran"));
			Logged("ran");
		});
		Test("Frame is refused once an engine keeps time", () => {
			scheduler.Schedule(1, Note("ran"));
			scheduler.Follow(50);
			Throws<InvalidOperationException>(() => scheduler.Frame(1));
			Throws<ArgumentException>(() => scheduler.Update(double.NaN, 1));
			Throws<ArgumentException>(() => scheduler.Update(51, -1));
			scheduler.Update(50.9, 0);
			Logged("");
			scheduler.Update(51, 0);
			Logged("ran");
		});
		Test("every exception is seen, and loses no other timer", () => {
			scheduler.ScheduleFixed(0.01, () => { throw new Exception("one"); });
			scheduler.Schedule(0.01, () => { throw new Exception("two"); });
			scheduler.Schedule(0.01, Note("next"));
			scheduler.Schedule(1, Note("later"));
			var all = Throws<AggregateException>(() => Play(1));
			foreach (Exception error in all.InnerExceptions)
				log.Add(error.Message);
			Play(1);
			Logged("next one two later");
		});
		Test("a frame inside an action is refused", () => {
			scheduler.Schedule(0.1, () => scheduler.Frame(1));
			scheduler.Schedule(0.1, Note("next"));
			var all = Throws<AggregateException>(() => scheduler.Frame(0.25));
			Same(all.InnerException.Message, "Frame was called from inside a frame");
			Logged("next");
			Same(scheduler.Real.Time, 0.25);
		});
		Test("bad arguments change nothing", () => {
			Clock deep = scheduler.Game;

			Throws<ArgumentNullException>(() => scheduler.Schedule(1, null));
			Throws<ArgumentNullException>(() => new Owner(null));
			Throws<ArgumentNullException>(() => new Clock(null));
			Throws<ArgumentException>(() => scheduler.Schedule(-2, Note("")));
			Throws<ArgumentException>(() => scheduler.Schedule(double.NaN, Note("")));
			Throws<ArgumentException>(() => scheduler.Repeat(0, Note("")));
			Throws<ArgumentException>(() => scheduler.Repeat(1, Note(""), runs: -1));
			using (var other = new Scheduler())
				Throws<ArgumentException>(
					() => other.Schedule(1, Note(""), clock: deep));
			Same(Throws<InvalidOperationException>(() => scheduler.Frame(-1)).Message,
			     "A time, count or size is out of range");
			Throws<InvalidOperationException>(() => deep.TimeScale = -1);
			Throws<InvalidOperationException>(() => {
				for (int i = 0; i < 100; i++)
					deep = new Clock(deep);
			});
			Collect();
			Same(scheduler.Real.Time, 0);
		});
	}

	static void Lifetimes()
	{
		Test("a pending timer keeps its owner and clocks through a collection", () => {
			var seen = new List<WeakReference>();

			Apart(() => {
				var fast = new Clock(scheduler.Game) { TimeScale = 2 };
				var owner = new Owner(scheduler);
				var under = new Clock(fast);
				Action action = Note("ran");

				scheduler.Schedule(2, action, owner, under);
				foreach (object thing in new object[] { fast, owner, action })
					seen.Add(new WeakReference(thing));
			});
			Collect();
			Apart(() => Play(1));
			Logged("ran");
			Collect();
			Same(seen.Exists(thing => thing.IsAlive), false);
		});
		Test("a stale handle has no power over the timer that has its node", () => {
			var stale = new List<GameTimer> { default };

			stale.Add(scheduler.Schedule(0, () => {}));
			stale.Add(scheduler.Repeat(0.1, () => {}, runs: 0));
			stale.Add(scheduler.Repeat(0.1, () => {}, runs: 2));
			stale.Add(scheduler.Schedule(0.1, () => {}));
			stale.Add(scheduler.Start(Steps(0.1)));
			Play(1);
			stale.Add(scheduler.Schedule(1, Note("never")));
			stale[stale.Count - 1].Cancel();
			while (Array.Exists(scheduler.Pool.Slots, slot => !slot.InUse))
				scheduler.Schedule(1, Note("new"));
			foreach (GameTimer timer in stale) {
				Same(timer.Pending || timer.TryRestart(100), false);
				timer.Cancel();
			}
			log.Clear();
			Play(1);
			Same(log.Count, scheduler.Pool.Slots.Length);
		});
		Test("a node forgets its last owner, clock and period", () => {
			var owner = new Owner(scheduler);
			var zone = new Clock(scheduler.Game);

			scheduler.Repeat(0.1, Note("never"), owner, zone).Cancel();
			scheduler.Schedule(0.5, Note("once"));
			owner.Pause();
			owner.Dispose();
			zone.Dispose();
			Play(2);
			Logged("once");
		});
		Test("a root clock cancels its own timers alone", () => {
			scheduler.ScheduleFixed(0.5, Note("never"));
			scheduler.Schedule(0.5, Note("never"), clock: scheduler.Game);
			scheduler.Schedule(0.5, Note("real"), clock: scheduler.Real);
			scheduler.Schedule(0.6, Note("child"), clock: new Clock(scheduler.Game));
			scheduler.Game.Cancel();
			Play(1);
			Logged("real child");
		});
		Test("disposing an owner or a clock ends its timers, even from one of them", () => {
			var owner = new Owner(scheduler);
			var zone = new Clock(scheduler.Game);

			scheduler.Schedule(Scheduler.EveryPass, owner.Dispose, owner);
			scheduler.Schedule(1, Note("never"), owner, zone);
			scheduler.Schedule(1, zone.Dispose, clock: zone);
			scheduler.Schedule(1, Note("never"), clock: zone);
			scheduler.Schedule(2, Note("child"), clock: new Clock(zone));
			Play(2);
			Logged("child");
			zone.Dispose();
			Throws<ObjectDisposedException>(
				() => scheduler.Schedule(1, Note(""), owner));
			Throws<ObjectDisposedException>(() => new Clock(zone));
		});
		Test("an action may dispose the scheduler", () => {
			var clock = new Clock(scheduler.Game);
			GameTimer timer = scheduler.Schedule(0.1, Note("never"), clock: clock);

			scheduler.ScheduleFixed(0.1, scheduler.Dispose);
			scheduler.Frame(0.25);
			Logged("");
			timer.Cancel();
			clock.Dispose();
			Throws<ObjectDisposedException>(() => scheduler.Frame(0));
			Throws<ObjectDisposedException>(() => scheduler.Schedule(1, Note("")));
		});
	}

	static void Crowds()
	{
		Test("100,000 timers run in order, and nothing leaks", () => LeaksNothing(() => {
			int runs = 0, last = 0;
			Owner owner = null;
			Clock clock = null;

			for (int i = 0; i < 100000; i++) {
				int delay = 1 + i * 7919 % 100000;

				if (i % 4 == 0) {
					owner = new Owner(scheduler);
					clock = new Clock(scheduler.Game);
				}
				GameTimer timer = scheduler.Schedule(delay / 50000.0, () => {
					Same(delay > last, true);
					last = delay;
					runs++;
				}, owner, clock);
				if (i % 4 == 0)
					timer.Cancel();
			}
			GC.Collect();
			Play(2);
			Same(runs, 75000);
		}));
		Test("disposing the scheduler frees all that is left", () => LeaksNothing(() => {
			for (int i = 0; i < 20000; i++)
				using (var other = new Scheduler())
					other.Schedule(1, Note(""), new Owner(other),
						       new Clock(other.Game));
		}));
	}
}
