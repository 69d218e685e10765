// Plays the recipe for Unity in a stand-in for its player loop, written from its manual.
using System;
using System.Reflection;
using UnityEngine;

namespace AOT {
sealed class MonoPInvokeCallbackAttribute : Attribute {
	public MonoPInvokeCallbackAttribute(Type type) {}
}
}

namespace UnityEngine {
public class MonoBehaviour {}

sealed class DefaultExecutionOrder : Attribute {
	public DefaultExecutionOrder(int order) {}
}

static class Time {
	public static double timeAsDouble = double.NaN; // undefined in Awake
	public static float unscaledDeltaTime, timeScale = 1;
}
}

static class Player {
	const double FixedDeltaTime = 0.02, MaximumDeltaTime = 1.0 / 3;

	static readonly UnityTimers timers = new UnityTimers();
	static double time = 100, fixedTime = 100;
	static int frame, steps;

	static void Send(string message) => typeof(UnityTimers)
		.GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)
		.Invoke(timers, null);

	static void Frame(double seconds)
	{
		frame++;
		Time.unscaledDeltaTime = (float)seconds;
		time += Math.Min(seconds, MaximumDeltaTime) * Time.timeScale;
		while (fixedTime + FixedDeltaTime <= time + 1e-9) {
			Time.timeAsDouble = fixedTime += FixedDeltaTime;
			Send("FixedUpdate");
		}
		Time.timeAsDouble = time;
		Send("Update");
		GC.Collect();
		GC.WaitForPendingFinalizers();
	}

	static Action Says(string word) =>
		() => Console.WriteLine($"{word} in frame {frame}, step {steps}");

	// Half speed at 32 frames a second, with a pause from frame 17 to 48, and then a stall.
	static void Main()
	{
		int beats = 0;

		Send("Awake");

		GameSched.Scheduler scheduler = timers.Scheduler;

		scheduler.ScheduleFixed(GameSched.Scheduler.EveryPass, () => steps++);
		scheduler.ScheduleFixed(1, Says("fuse"));
		scheduler.Schedule(0.5, Says("door"));
		scheduler.Schedule(1, Says("menu"), clock: scheduler.Real);
		scheduler.Repeat(0.01, () => beats++);
		Time.timeAsDouble = time;
		Send("Start");
		while (frame < 96) {
			Time.timeScale = frame >= 16 && frame < 48 ? 0 : 0.5f;
			Frame(1.0 / 32);
		}
		Frame(5);
		Console.WriteLine($"{beats} beats, {steps} steps");
		Send("OnDestroy");
	}
}
