// The C calls.  See sched_size(3).
#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.CallingConvention;

namespace GameSched.Details {

enum Kind { Node = 1, Owner, Clock, Queue, Loop }
enum Phase { Update, Fixed }

// A C bool is a byte here, and a result comes through a pointer, so that no call is marshalled.
static class NativeMethods {
#if ((UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR) || IOS || GODOT_IOS
	const string Lib = "__Internal"; // linked into the program
#else
	const string Lib = "gamesched";
#endif

	// .NET asks for gamesched.dll or libgamesched.so, and most builds have another name.
	internal static void FindLibrary()
	{
#if NETCOREAPP
		var context = System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(
			typeof(NativeMethods).Assembly);

		context!.ResolvingUnmanagedDll += (assembly, wanted) => {
			string[] names = {
				"libgamesched.so.3", "libgamesched.3.dylib", "libgamesched-3.dll",
				"gamesched-3.dll", "libgamesched.dll"
			};

			foreach (string name in names)
				if (wanted == Lib &&
				    NativeLibrary.TryLoad(name, assembly, null, out IntPtr library))
					return library;
			return IntPtr.Zero;
		};
#endif
	}

	internal static int Check(int result) => result < 0 ? Fail(result) : result;

	[MethodImpl(MethodImplOptions.NoInlining)]
	static int Fail(int result)
	{
		throw new InvalidOperationException(
			Marshal.PtrToStringAnsi(sched_strerror(new IntPtr(result))));
	}

	// sched_time_from_seconds(), with no call unless the product's rounding could matter.
	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	internal static long Flicks(double seconds)
	{
		double product = seconds * 705600000;

		if (product >= 1 && product < 1e12) {
			// Adding 2^52 leaves the nearest whole number in the low bits.
			long nearest = BitConverter.DoubleToInt64Bits(product + (1L << 52)) &
				       ((1L << 52) - 1);

			if (Math.Abs(product - nearest) < 0.499)
				return nearest;
		}
		return ExactFlicks(seconds);
	}

	[MethodImpl(MethodImplOptions.NoInlining)]
	static long ExactFlicks(double seconds) => sched_time_from_seconds(seconds);

	// Only for a loop with no source, since it must not call back.
#if NET5_0_OR_GREATER
	[SuppressGCTransition]
#endif
	[DllImport(Lib, CallingConvention = Cdecl, EntryPoint = "sched_node_after")]
	internal static extern int AfterQuickly(IntPtr node, IntPtr queue, long delay);

	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern IntPtr sched_size(Kind kind);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern IntPtr sched_strerror(IntPtr result);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern long sched_time_from_seconds(double seconds);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern double sched_time_to_seconds(long time);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern void sched_loop_init(IntPtr loop);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern void sched_loop_fini(IntPtr loop);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern IntPtr sched_loop_game(IntPtr loop);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern IntPtr sched_loop_real(IntPtr loop);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_loop_set_source(IntPtr loop, IntPtr source);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_loop_advance(IntPtr loop, long elapsed);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern byte sched_loop_step_due(IntPtr loop);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_loop_take(IntPtr loop, Phase phase, IntPtr taken);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern void sched_node_init(IntPtr node, IntPtr fn);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_node_set_owner(IntPtr node, IntPtr owner);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_node_after(IntPtr node, IntPtr queue, long delay);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_node_then(IntPtr node, long delay);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_node_each_tick(IntPtr node, IntPtr queue);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_node_next_tick(IntPtr node, IntPtr queue);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_node_every_n(IntPtr node, IntPtr queue, long first,
						      long period, uint runs);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern long sched_node_late(IntPtr node);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern long sched_node_period(IntPtr node);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern uint sched_node_runs_left(IntPtr node);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern byte sched_node_pending(IntPtr node);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern byte sched_node_cancel(IntPtr node);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern void sched_owner_init(IntPtr owner, IntPtr alive);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_owner_pause(IntPtr owner);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_owner_resume(IntPtr owner);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern byte sched_owner_paused(IntPtr owner);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_clock_init(IntPtr clock, IntPtr parent);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_clock_remove(IntPtr clock);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern IntPtr sched_clock_queue(IntPtr clock, Phase phase);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern long sched_clock_now(IntPtr clock);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern double sched_clock_scale(IntPtr clock);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_clock_set_scale(IntPtr clock, double scale);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_clock_pause(IntPtr clock);
	[DllImport(Lib, CallingConvention = Cdecl)]
	internal static extern int sched_clock_resume(IntPtr clock);
}

}
