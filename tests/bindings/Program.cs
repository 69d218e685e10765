// The program of a default .NET project, with its implicit usings and its checks for null.
using GameSched;

using var scheduler = new Scheduler();
Owner? nobody = null;
GameTimer fuse = default;
using var wall = new Timer(_ => {}); // System.Threading's

fuse.Cancel();
fuse = scheduler.ScheduleFixed(1, Bang, nobody);
scheduler.Follow(10);
for (int frame = 1; fuse.Pending && frame < 100; frame++) {
	GC.Collect();
	GC.WaitForPendingFinalizers();
	scheduler.FixedUpdate(10 + frame * 0.25);
	scheduler.Update(10 + frame * 0.25, 0.5);
}
Console.WriteLine($"real time {scheduler.Real.Time}");

void Bang() => Console.WriteLine($"fuse at {scheduler.Game.Time}");
