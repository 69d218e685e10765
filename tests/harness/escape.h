/* Callbacks that do not return, as after a script's error. */
#ifndef TESTS_ESCAPE_H
#define TESTS_ESCAPE_H

#include "log.h"

#include <setjmp.h>

extern jmp_buf escape_handler;

/* The call runs these letters, and is then left by escape().  There is one handler at a time. */
#define ESCAPES(call, letters)                                                                     \
	do {                                                                                       \
		log_forget();                                                                      \
		if (!setjmp(escape_handler))                                                       \
			FAIL("%s returned %ld", WHERE(#call), (long)(call));                       \
		LOGGED(letters);                                                                   \
	} while (0)

_Noreturn void escape(struct sched_node *node);

/* For a lettered node, whose later runs return. */
_Noreturn void escape_once(struct sched_node *node);

#endif
