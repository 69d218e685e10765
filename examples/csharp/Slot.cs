// A node and what it is for.  It serves one timer after another.
#nullable enable
using System;
using System.Runtime.CompilerServices;
using static GameSched.Details.NativeMethods;

namespace GameSched.Details {

enum Mode { Once, EveryPass, Repeater, CountedRepeater, Script }

sealed class Slot {
	internal readonly int Number;
	internal readonly IntPtr Node;
	internal long Use; // rises as a timer begins, and as it ends, which makes its handles stale
	internal IntPtr Queue;
	internal int NextFree;
	readonly Pool pool;
	Mode mode;
	// Held, and so safe from the collector.
	Action? action;
	Owner? owner;
	Clock? clock;
	bool inGroup;

	internal Slot(Pool pool, int number, IntPtr node)
	{
		this.pool = pool;
		Number = number;
		Node = node;
	}

	internal bool InUse => Use % 2 == 1;

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal void Fill(Mode newMode, Action newAction, IntPtr queue)
	{
		Use++;
		mode = newMode;
		if (!ReferenceEquals(action, newAction)) // storing a reference is slow
			action = newAction;
		Queue = queue;
	}

	internal void Join(Owner? newOwner, Clock newClock)
	{
		inGroup = true;
		owner = newOwner;
		clock = newClock;
		owner?.Slots!.Add(this);
		clock.Slots?.Add(this);
		Check(sched_node_set_owner(Node, owner?.Address ?? IntPtr.Zero));
	}

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal void Restart(long delay)
	{
		if (mode == Mode.Once || mode == Mode.Script)
			Check(pool.HasSource ? After(delay) : AfterQuickly(Node, Queue, delay));
		else
			RestartRepeater(delay);
	}

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal void Cancel()
	{
		if (inGroup)
			Leave();
		Use++;
		pool.GiveArmed(this);
	}

	// Its node has been taken from the loop.  A script keeps the slot while it runs.
	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal void Run()
	{
		Action run = action!;

		if (mode == Mode.Once ||
		    (mode == Mode.CountedRepeater && sched_node_pending(Node) == 0)) {
			if (inGroup)
				Leave();
			Use++;
			pool.Give(this);
		}
		run();
	}

	internal void Forget() => action = null;

	// These are not inlined, since a method that may call C pays for that on entry.
	[MethodImpl(MethodImplOptions.NoInlining)]
	int After(long delay) => sched_node_after(Node, Queue, delay);

	[MethodImpl(MethodImplOptions.NoInlining)]
	void RestartRepeater(long delay)
	{
		if (mode == Mode.EveryPass)
			throw new InvalidOperationException("A timer for every pass has no delay");
		Check(sched_node_every_n(Node, Queue, delay, sched_node_period(Node),
					 sched_node_runs_left(Node)));
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	void Leave()
	{
		_ = sched_node_cancel(Node);
		Check(sched_node_set_owner(Node, IntPtr.Zero));
		owner?.Slots!.Remove(this);
		clock?.Slots?.Remove(this);
		owner = null;
		clock = null;
		inGroup = false;
	}
}

}
