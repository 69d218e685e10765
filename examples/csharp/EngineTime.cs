// A struct sched_source, followed by the time that it reads.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace GameSched.Details {

static class EngineTime {
	const int Offset = 8;
	internal const int Size = Offset + sizeof(long);

	[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
	delegate long Reader(IntPtr source);

	// The library has only a pointer to it, which the collector does not see.
	static readonly Reader reader = Read;

	internal static void Init(IntPtr source) =>
		Marshal.WriteIntPtr(source, Marshal.GetFunctionPointerForDelegate(reader));

	internal static void Write(IntPtr source, long time) =>
		Marshal.WriteInt64(source, Offset, time);

#if UNITY_2020_2_OR_NEWER
	[AOT.MonoPInvokeCallback(typeof(Reader))]
#endif
	static long Read(IntPtr source) => Marshal.ReadInt64(source, Offset);
}

}
