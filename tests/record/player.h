/*
 * Carries out the commands of the scenes in tests/fixtures, whose README describes them.  It calls
 * no writer and no digest, and tells only what a later release has no reason to change.
 */
#ifndef TESTS_PLAYER_H
#define TESTS_PLAYER_H

/* Starts a scene.  Each line of its future will be given to listen, without a newline. */
void player_reset(void (*listen)(const char *line));

/* A command that is unknown or fails tells "refused". */
void player_do(const char *command);

#endif
