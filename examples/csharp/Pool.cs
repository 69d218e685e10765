// A scheduler's slots.  In native memory, each node is followed by the number of its slot.
#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static GameSched.Details.NativeMethods;

namespace GameSched.Details {

sealed class Pool {
	const int None = -1;

	internal Slot[] Slots = Array.Empty<Slot>();
	internal int InUse;
	internal bool HasSource;
	readonly Scheduler scheduler;
	readonly int nodeSize = (int)sched_size(Kind.Node);
	int free = None;
	// Most cancels make way for a new timer, and arming a node again needs no cancel.  So the
	// last slot to be cancelled waits here, still armed, until Settle or the next timer.
	Slot? armed;

	internal Pool(Scheduler scheduler) { this.scheduler = scheduler; }

	internal Slot SlotOf(IntPtr node) => Slots[Marshal.ReadInt32(node, nodeSize)];

	// The caller must arm or cancel its node.
	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal Slot Take()
	{
		Slot slot;

		if (armed != null) {
			slot = armed;
			armed = null;
		} else {
			if (free == None)
				Grow();
			slot = Slots[free];
			free = slot.NextFree;
		}
		InUse++;
		return slot;
	}

	internal void Give(Slot slot)
	{
		PushFree(slot);
		InUse--;
	}

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal void GiveArmed(Slot slot)
	{
		Settle();
		armed = slot;
		InUse--;
	}

	internal void Settle()
	{
		if (armed != null)
			Disarm();
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	void Disarm()
	{
		_ = sched_node_cancel(armed!.Node);
		PushFree(armed);
		armed = null;
	}

	void PushFree(Slot slot)
	{
		slot.Forget();
		slot.NextFree = free;
		free = slot.Number;
	}

	// Nodes cannot move, so each growth is a block of its own.
	[MethodImpl(MethodImplOptions.NoInlining)]
	void Grow()
	{
		int first = Slots.Length, count = Math.Min(Math.Max(first / 2, 16), 1 << 20);
		int stride = nodeSize + 8;
		IntPtr block = scheduler.Allocate(count * stride);

		Array.Resize(ref Slots, first + count);
		for (int number = first; number < Slots.Length; number++) {
			IntPtr node = block + (number - first) * stride;

			sched_node_init(node, IntPtr.Zero);
			Marshal.WriteInt32(node, nodeSize, number);
			PushFree(Slots[number] = new Slot(this, number, node));
		}
	}
}

}
