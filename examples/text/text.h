/* Lines of commands, for the server and the game's scripts.  A # starts a comment. */
#ifndef TEXT_H
#define TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* Zero-filled, it is ready for the first byte. */
struct line {
	long number; /* from 1 */
	char text[256];
	size_t length;	  /* of the line that is arriving, which may not fit */
	const char *rest; /* the words that have not been taken, or NULL if it is unreadable */
	bool after_cr;
};

/* Takes one byte, or EOF.  True if that ends a line, in LF, CR or both, that is not blank. */
bool line_put(struct line *line, int byte);

/* If the next word is `word`, in either case, takes it. */
bool line_take(struct line *line, const char *word);

/* Each of these returns false once it has said, with the line's number, what is wrong. */
bool line_readable(const struct line *line);
bool line_take_number(struct line *line, long least, long *number);
bool line_finished(const struct line *line);
bool line_refuse(const struct line *line, const char *expected);

/* escape.c: any text back to a terminal */
void print_escaped(FILE *stream, const char *text);
void perror_escaped(const char *path);

#endif
