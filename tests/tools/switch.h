/* mutants.py puts this in front of every file that it compiles, so it must include nothing. */
#ifndef TESTS_SWITCH_H
#define TESTS_SWITCH_H

extern unsigned char mutant_watched[];

/* Returns whether the mutant is to act. */
int mutant_reached(int number);

#define MUTANT(number) (__builtin_expect(mutant_watched[number], 0) && mutant_reached(number))

#endif
