// Plays the recipe for Godot 4 in a stand-in for its main loop, written from its class reference.
// As under --fixed-fps, a frame's length has nothing to do with the time that it takes.
using System;
using System.Collections.Generic;
using GameSched;
using Godot;

namespace Godot {
public sealed class Script {}
public sealed class Timer {}

public sealed class SceneTreeTimer {
	public double TimeLeft;
	internal bool Always, Unscaled;
}

public sealed class SceneTree {
	internal static readonly SceneTree Only = new SceneTree();
	internal readonly List<SceneTreeTimer> Timers = new List<SceneTreeTimer>();
	public bool Paused;

	public SceneTreeTimer CreateTimer(double timeSec, bool processAlways = true,
		bool processInPhysics = false, bool ignoreTimeScale = false)
	{
		var timer = new SceneTreeTimer {
			TimeLeft = timeSec, Always = processAlways, Unscaled = ignoreTimeScale
		};

		Timers.Add(timer);
		return timer;
	}
}

public class Node {
	public enum ProcessModeEnum { Inherit, Always }

	public ProcessModeEnum ProcessMode;
	public int ProcessPriority, ProcessPhysicsPriority;

	public SceneTree GetTree() => SceneTree.Only;
	public virtual void _Ready() {}
	public virtual void _PhysicsProcess(double delta) {}
	public virtual void _Process(double delta) {}
	public virtual void _ExitTree() {}
}

static class Engine {
	internal static double Owed; // in steps
	public static double TimeScale = 1;
	public static int PhysicsTicksPerSecond = 60;

	public static double GetPhysicsInterpolationFraction() => Owed;
}
}

static class MainLoop {
	static readonly GodotTimers timers = new GodotTimers();
	static readonly SceneTree tree = SceneTree.Only;
	static int frame, steps;

	// The binding must not make these ambiguous.
	public static readonly Type[] Names = { typeof(Script), typeof(Timer) };

	// The scale shortens the steps, and does not space them out.  Timers come after the nodes.
	static void Frame(double seconds)
	{
		bool runs = !tree.Paused || timers.ProcessMode == Node.ProcessModeEnum.Always;
		double step = Engine.TimeScale / Engine.PhysicsTicksPerSecond;

		frame++;
		Engine.Owed += Math.Min(seconds * Engine.PhysicsTicksPerSecond, 8);
		for (; Engine.Owed >= 1; Engine.Owed--)
			if (runs)
				timers._PhysicsProcess(step);
		if (runs)
			timers._Process(seconds * Engine.TimeScale);
		foreach (SceneTreeTimer timer in tree.Timers)
			if (timer.Always || !tree.Paused)
				timer.TimeLeft -= seconds * (timer.Unscaled ? 1 : Engine.TimeScale);
		foreach (SceneTreeTimer timer in tree.Timers.FindAll(one => one.TimeLeft <= 0)) {
			timer.TimeLeft = 0;
			tree.Timers.Remove(timer);
		}
	}

	static Action Says(string word) =>
		() => Console.WriteLine($"{word} in frame {frame}, step {steps}");

	// Half speed at 128 frames a second.  Frames 65 to 96 are paused, and 97 to 128 at scale 0.
	static void Main()
	{
		Scheduler scheduler = timers.Scheduler;

		timers._Ready();
		scheduler.ScheduleFixed(Scheduler.EveryPass, () => steps++);
		scheduler.ScheduleFixed(1, Says("fuse"));
		scheduler.Schedule(0.125, Says("door"));
		scheduler.Schedule(0.625, Says("menu"), clock: scheduler.Real);
		scheduler.Schedule(0.875, Says("hit-stop"), clock: scheduler.Real);
		while (frame < 320) {
			tree.Paused = frame >= 64 && frame < 96;
			Engine.TimeScale = frame >= 96 && frame < 128 ? 0 : 0.5;
			Frame(1.0 / 128);
		}
		Frame(100000);
		Frame(0.25);
		scheduler.Schedule(0.5, Says("after a suspend"), clock: scheduler.Real);
		Frame(0.25);
		Frame(0.25);
		timers._ExitTree();
	}
}
