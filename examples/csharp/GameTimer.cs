// What Schedule, Repeat and Start give.
#nullable enable
using System;
using System.Runtime.CompilerServices;
using GameSched.Details;
using static GameSched.Details.NativeMethods;

namespace GameSched {

// A handle, which makes no garbage.  Once its timer has ended it does nothing, as the default does.
public readonly struct GameTimer {
	readonly Slot? slot;
	readonly long use;

	internal GameTimer(Slot slot)
	{
		this.slot = slot;
		use = slot.Use;
	}

	public bool Pending => slot != null && slot.Use == use;

	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	public void Cancel()
	{
		if (Pending)
			slot!.Cancel();
	}

	// Makes the next run come after the delay.  Gives false if the timer has ended.
	public bool TryRestart(double delay)
	{
		if (!(delay >= 0))
			throw new ArgumentOutOfRangeException(nameof(delay));
		if (!Pending)
			return false;
		slot!.Restart(Flicks(delay));
		return true;
	}
}

}
