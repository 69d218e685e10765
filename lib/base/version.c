/* The release of the library, which may be later than that of a program's headers. */
#include <gamesched/version.h>

const char *sched_version(void)
{
	return SCHED_VERSION;
}

long sched_version_number(void)
{
	return SCHED_VERSION_NUMBER;
}
