/* Which release this is.  See sched_version(3). */
#ifndef GAMESCHED_VERSION_H
#define GAMESCHED_VERSION_H

#include <gamesched/private.h>

#define SCHED_VERSION_MAJOR 2
#define SCHED_VERSION_MINOR 0
#define SCHED_VERSION_PATCH 0
#define SCHED_VERSION	    "2.0.0"
#define SCHED_VERSION_NUMBER                                                                       \
	(SCHED_VERSION_MAJOR * 10000L + SCHED_VERSION_MINOR * 100L + SCHED_VERSION_PATCH)

SCHED_BEGIN_

SCHED_API_ const char *sched_version(void);
SCHED_API_ long sched_version_number(void);

SCHED_END_

#endif
