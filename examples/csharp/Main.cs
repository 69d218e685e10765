// Put these files in place of the Program.cs of "dotnet new console", and libgamesched where the
// system finds libraries.  They need C# 8.
using System;
using GameSched;

static class Duel {
	static void Main()
	{
		using (var scheduler = new Scheduler())
		using (var hasted = new Clock(scheduler.Game) { TimeScale = 2 })
		using (var boss = new Owner(scheduler)) {
			Action<string> say = text =>
				Console.WriteLine($"{scheduler.Game.Time * 1000:0} ms: {text}");

			scheduler.ScheduleFixed(0.5, () => say("the boss lands"), boss);
			scheduler.Schedule(3, () => say("the boss strikes"), boss);
			scheduler.Schedule(4, () => {
				say("the hasted hero strikes first");
				boss.Cancel();
			}, clock: hasted);
			while (scheduler.Count > 0)
				scheduler.Frame(1.0 / 60);
		}
	}
}
