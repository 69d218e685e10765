// Godot keeps time, from 4.1 on.  Make this an autoload, with the binding of ../csharp.
#nullable enable
using GameSched;
using Godot;

public sealed partial class GodotTimers : Node {
	const double Day = 24 * 60 * 60;

	// Unscaled time.  Unlike Time.GetTicksUsec(), it obeys --fixed-fps and --write-movie.
	SceneTreeTimer stopwatch = null!;
	double stepped; // the game time that physics steps have covered

	public Scheduler Scheduler { get; } = new Scheduler();

	public override void _Ready()
	{
		ProcessMode = ProcessModeEnum.Always;
		ProcessPriority = ProcessPhysicsPriority = -1000;
		Scheduler.Follow(0);
		StartStopwatch();
	}

	public override void _PhysicsProcess(double delta)
	{
		if (!GetTree().Paused)
			Scheduler.FixedUpdate(stepped += delta);
	}

	public override void _Process(double delta)
	{
		double step = Engine.TimeScale / Engine.PhysicsTicksPerSecond;
		double part = GetTree().Paused ? 0 : Engine.GetPhysicsInterpolationFraction();
		double real = Day - stopwatch.TimeLeft;

		if (stopwatch.TimeLeft > 0)
			stopwatch.TimeLeft = Day;
		else // a day's suspend has used it up
			StartStopwatch();
		Scheduler.Update(stepped + part * step, real);
	}

	public override void _ExitTree() => Scheduler.Dispose();

	void StartStopwatch() =>
		stopwatch = GetTree().CreateTimer(Day, processAlways: true, ignoreTimeScale: true);
}
