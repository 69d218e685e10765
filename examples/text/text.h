/*
 * Commands as people type them and editors save them, for the server and the game's scripts.
 *
 *	lines.c		bytes into lines
 *	words.c		a line into words and numbers
 *	escape.c	any text back to a terminal
 *
 * A line ends at LF, CRLF, CR or the end of the input.  Spaces and tabs part its words, and a word
 * that starts with # starts a comment.  Blanks and comments may be of any length.
 */
#ifndef TEXT_H
#define TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* Zero-filled, it is ready for the first byte. */
struct line {
	long number;	/* from 1 */
	char text[256]; /* the words, with one space between them */
	size_t length;
	const char *rest; /* the words that have not been taken */
	bool open;	  /* the line has begun, and not ended */
	bool after_cr, in_comment, too_long;
	bool has_nul; /* as every line of UTF-16 has */
};

/* lines.c: takes one byte, or EOF.  True if that ends a line that is more than blank. */
bool line_put(struct line *line, int byte);

/* words.c: if the next word is `word`, in either case, takes it. */
bool line_take(struct line *line, const char *word);

/* Each of these returns false once it has said, with the line's number, what is wrong. */
bool line_readable(const struct line *line);
bool line_take_number(struct line *line, long least, long *number);
bool line_finished(struct line *line);
bool line_refuse(const struct line *line, const char *expected);

/* escape.c */
void print_escaped(FILE *stream, const char *text);
void perror_escaped(const char *path);

#endif
