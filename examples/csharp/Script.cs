// A sequence whose yields are waits, as those of SCHED_SCRIPT(3).
#nullable enable
using System;
using System.Collections.Generic;
using static GameSched.Details.NativeMethods;

namespace GameSched.Details {

sealed class Script {
	readonly IEnumerator<double> steps;
	readonly bool inWallTime;
	internal Slot? Slot;
	internal GameTimer Timer;

	internal Script(IEnumerator<double> steps, bool inWallTime)
	{
		this.steps = steps;
		this.inWallTime = inWallTime;
	}

	internal void Begin() => Step(false);
	internal void Resume() => Step(true);

	// A cancel from inside has made the handle stale by the time of the wait.
	void Step(bool wasDue)
	{
		bool waits = false;

		try {
			if (steps.MoveNext() && Timer.Pending) {
				Wait(Slot!, steps.Current, wasDue);
				waits = true;
			}
		} finally {
			if (!waits)
				Timer.Cancel();
		}
	}

	// It counts from when this step was due, unless that is a whole wait ago in wall time.
	void Wait(Slot slot, double seconds, bool wasDue)
	{
		if (!(seconds >= 0))
			throw new ArgumentOutOfRangeException(nameof(seconds));

		long delay = Flicks(seconds);

		if (delay == 0)
			Check(sched_node_next_tick(slot.Node, slot.Queue));
		else if (!wasDue || (inWallTime && sched_node_late(slot.Node) >= delay) ||
			 sched_node_then(slot.Node, delay) < 0) // as after a wait of 0
			slot.Restart(delay);
	}
}

}
