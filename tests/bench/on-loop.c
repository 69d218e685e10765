/* gamesched as a game uses it, which is the headline. */
#include "on-loop.h"

const struct contender on_loop = { "loop", true, false, NULL, open_run, play, close_run };
