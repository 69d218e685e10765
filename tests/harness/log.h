/* The log of what ran: a letter for each callback, so that an expectation reads "BCA". */
#ifndef TESTS_LOG_H
#define TESTS_LOG_H

#include "expect.h"

#include <gamesched.h>

/* The log holds exactly these letters.  It is then emptied. */
#define LOGGED(letters) log_expect(WHERE("the log"), (letters))

/* The same, for letters that are given in alphabetical order. */
#define LOGGED_IN_ANY_ORDER(letters) (log_sort(), LOGGED(letters))

void log_sort(void);
void log_expect(const char *where, const char *letters);
void log_forget(void);
void log_letter(char letter);

/* A callback that logs the first letter of its node's name. */
void log_note(struct sched_node *node);

/* Initialises one such node for each letter, and empties the log. */
void log_nodes(struct sched_node *nodes, const char *letters);

/* The trail is a hash of all that log_note() saw: what ran, when, and how late. */
void log_add_to_trail(int64_t value);

/* Returns the trail, and starts another. */
uint64_t log_take_trail(void);

#endif
