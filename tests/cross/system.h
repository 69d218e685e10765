/*
 * Forced in ahead of every file that is built as by Microsoft's compiler, whose own headers Debian
 * does not have.  MinGW's and libc++'s stand in.  They need GNU C, so they are read first, and then
 * the compiler is again what it was.  With WITHOUT_CLANG it also denies being clang, and our
 * headers take the branches that Microsoft's compiler would.
 */
#pragma clang system_header

#define __GNUC__	       12
#define __GNUC_MINOR__	       0
#define __MINGW32__	       1
#define __USE_MINGW_ANSI_STDIO 0
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#include <_mingw.h>
#define __MINGW_IMPORT extern __declspec(dllimport)

/* windows.sh writes this: the standard headers that the files name. */
#include "standard.h"

#pragma pop_macro("_MSC_VER")
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __MINGW32__
#ifdef WITHOUT_CLANG
#undef __clang__
#endif

#if defined(__GNUC__) || !defined(_MSC_VER) || defined(__attribute__)
#error "this is not clang's MSVC mode"
#endif
