// scenario.c, for C#.
using System;
using System.Collections.Generic;
using GameSched;

static class Scenario {
	const int Frames = 400, Actors = 200;

	static readonly Scheduler scheduler = new Scheduler();
	static readonly Clock fast = new Clock(scheduler.Game) { TimeScale = 2 };
	static readonly Clock slow = new Clock(fast) { TimeScale = 1.0 / 3 };
	static readonly Clock[] clocks = { null, fast, slow };
	static readonly GameTimer[] timers = new GameTimer[Actors];
	static int frame, sparks;
	static long die = 1;

	static int Draw(int sides) => (int)((die = die * 16807 % 2147483647) % sides);
	static double Delay() => 50 * (1 + Draw(20)) / 1000.0;
	static void Say(string text) => Console.WriteLine($"{frame} {text}");

	static IEnumerable<double> Script(string word, double wait, int waits)
	{
		for (int done = 1; done <= waits; done++) {
			yield return wait;
			Say($"{word} {done}");
			if (done == 5 && waits < 100)
				yield return 0;
		}
	}

	static void Arm(int actor)
	{
		timers[actor] = scheduler.Schedule(Delay(), () => {
			int other = Draw(Actors);

			Say($"actor {actor}");
			if (Draw(2) != 0)
				Arm(actor);
			if (Draw(4) == 0)
				timers[other].Cancel();
		}, clock: clocks[actor % 3]);
	}

	static void Disturb()
	{
		int actor = Draw(Actors), how = Draw(3);

		if (how == 0) {
			Say($"cancel {(timers[actor].Pending ? 1 : 0)}");
			timers[actor].Cancel();
		} else if (how == 1) {
			timers[actor].Cancel();
			Arm(actor);
		} else if (!timers[actor].TryRestart(Delay())) {
			Say($"ended {die % 20}");
		}
	}

	static void Direct(GameTimer doses)
	{
		if (frame == 30)
			doses.TryRestart(0.1);
		if (frame == 150 || frame == 200)
			(frame == 150 ? scheduler.Game : fast).Pause();
		if (frame == 170 || frame == 230)
			(frame == 170 ? scheduler.Game : fast).Resume();
		if (frame == 250)
			fast.TimeScale = 0.7;
	}

	static void Main()
	{
		int[] lengths = { 16, 17, 33, 7, 17 };

		scheduler.Repeat(0.01, () => Say("beat"));
		scheduler.Repeat(0.01, () => Say("blink"), clock: scheduler.Real);
		scheduler.Repeat(0.01, () => Say("never"), runs: 0);
		GameTimer doses = scheduler.Repeat(0.4, () => Say("dose"), runs: 3);
		scheduler.Repeat(1, () => Say("haste"), clock: fast);
		scheduler.Repeat(0.0001, () => sparks++);
		scheduler.Start(Script("walk", 0.02, 100));
		scheduler.Start(Script("buzz", 0.0005, 400));
		scheduler.Start(Script("cast", 0.11, 40), clock: slow);
		scheduler.Start(Script("fade", 0.11, 40), clock: new Clock(scheduler.Real));
		for (int actor = 0; actor < Actors; actor++)
			Arm(actor);
		for (frame = 1; frame <= Frames; frame++) {
			Direct(doses);
			for (int i = 0; i < 5; i++)
				Disturb();
			scheduler.Frame((frame == 120 ? 3000 : lengths[frame % 5]) / 1000.0);
			Say($"sparks {sparks}");
		}
	}
}
