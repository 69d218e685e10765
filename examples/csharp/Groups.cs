// Owners and clocks: what timers hang on.
#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using GameSched.Details;
using static GameSched.Details.NativeMethods;

namespace GameSched {

// An owner or a clock.  Dispose cancels its timers.  If it is just dropped, they still run.
public abstract class TimerGroup : IDisposable {
	internal readonly Scheduler Scheduler;
	// Those of its timers.  Game and Real have most of all, so they look through the pool.
	internal readonly HashSet<Slot>? Slots;
	IntPtr address;

	internal TimerGroup(Scheduler? scheduler, IntPtr? block, HashSet<Slot>? slots)
	{
		Scheduler = scheduler ?? throw new ArgumentNullException(nameof(scheduler));
		Slots = slots;
		address = block.GetValueOrDefault();
	}

	~TimerGroup() { Scheduler?.Collected.Enqueue(this); }

	internal bool Disposed {
		[MethodImpl(MethodImplOptions.AggressiveInlining)]
		get => address == IntPtr.Zero || Scheduler.Disposed;
	}

	internal IntPtr Address => Disposed ? Refuse() : address;

	internal IntPtr Refuse() => throw new ObjectDisposedException(GetType().Name);

	public void Cancel()
	{
		IEnumerable<Slot> candidates = Slots ?? (IEnumerable<Slot>)Scheduler.Pool.Slots;

		foreach (Slot slot in new List<Slot>(candidates))
			if (Has(slot))
				slot.Cancel();
	}

	public void Dispose()
	{
		Cancel();
		if (!Disposed && Detach()) {
			Scheduler.Free(address);
			address = IntPtr.Zero;
		}
		GC.SuppressFinalize(this);
	}

	internal virtual bool Has(Slot slot) => true;

	// Returns whether the memory may now be freed.
	internal virtual bool Detach() => true;
}

// The timers of one actor.  Pauses are counted.
public sealed class Owner : TimerGroup {
	public Owner(Scheduler scheduler)
		: base(scheduler, scheduler?.Allocate(Kind.Owner), new HashSet<Slot>())
	{
		sched_owner_init(Address, IntPtr.Zero);
	}

	public bool Paused => sched_owner_paused(Address) != 0;

	public void Pause() => Check(sched_owner_pause(Address));
	public void Resume() => Check(sched_owner_resume(Address));
}

// Time that runs at a scale of its parent's.  When it is disposed, its children go to that parent.
public sealed class Clock : TimerGroup {
	internal readonly bool IsWallTime;
	readonly Clock? above; // held so that it is not collected; null for Game and Real
	readonly IntPtr updateQueue, fixedQueue;

	Clock(Scheduler? scheduler, IntPtr? block, HashSet<Slot>? slots)
		: base(scheduler, block, slots)
	{
		updateQueue = sched_clock_queue(Address, Phase.Update);
		fixedQueue = sched_clock_queue(Address, Phase.Fixed);
	}

	internal Clock(Scheduler scheduler, IntPtr root, bool isWallTime)
		: this(scheduler, root, null)
	{
		IsWallTime = isWallTime;
	}

	public Clock(Clock parent)
		: this(parent?.Scheduler, parent?.NewChild(), new HashSet<Slot>())
	{
		above = parent;
		IsWallTime = parent!.IsWallTime;
	}

	public double Time => sched_time_to_seconds(sched_clock_now(Address));

	public double TimeScale {
		get { return sched_clock_scale(Address); }
		set { Check(sched_clock_set_scale(Address, value)); }
	}

	public void Pause() => Check(sched_clock_pause(Address));
	public void Resume() => Check(sched_clock_resume(Address));

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal IntPtr Queue(Phase phase) =>
		Disposed ? Refuse() : phase == Phase.Fixed ? fixedQueue : updateQueue;

	internal override bool Has(Slot slot) =>
		slot.InUse && (slot.Queue == updateQueue || slot.Queue == fixedQueue);

	IntPtr NewChild()
	{
		IntPtr parent = Address, clock = Scheduler.Allocate(Kind.Clock);
		int result = sched_clock_init(clock, parent);

		if (result < 0)
			Scheduler.Free(clock);
		Check(result);
		return clock;
	}

	internal override bool Detach() => above != null && Check(sched_clock_remove(Address)) == 0;
}

}
