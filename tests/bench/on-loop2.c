/* The loop again, with its own code and data.  How far the two differ is the error of a race. */
#include "on-loop.h"

const struct contender on_loop2 = { "loop2", true, false, NULL, open_run, play, close_run };
