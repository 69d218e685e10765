/* Takes words and numbers from the front of a line, and says what is wrong with them. */
#include "text.h"
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

bool line_refuse(const struct line *line, const char *expected)
{
	fprintf(stderr, "line %ld: not understood: expected %s", line->number, expected);
	if (*line->rest) {
		fputs(", not \"", stderr);
		print_escaped(stderr, line->rest);
		fputc('"', stderr);
	}
	fputc('\n', stderr);
	return false;
}

bool line_readable(const struct line *line)
{
	if (line->has_nul)
		fprintf(stderr, "line %ld: has a NUL byte; if this is UTF-16, save it as UTF-8\n",
			line->number);
	else if (line->too_long)
		fprintf(stderr, "line %ld: its words are longer than %zu bytes\n", line->number,
			sizeof(line->text) - 1);
	return !line->has_nul && !line->too_long;
}

/* Takes the text before `end`, if a word ends there. */
static bool take_until(struct line *line, const char *end)
{
	if (end == line->rest || (*end != ' ' && *end != '\0'))
		return false;
	line->rest = *end ? end + 1 : end;
	return true;
}

bool line_take(struct line *line, const char *word)
{
	const char *at = line->rest;

	for (; *word; word++, at++)
		if (tolower((unsigned char)*at) != tolower((unsigned char)*word))
			return false;
	return take_until(line, at);
}

bool line_take_number(struct line *line, long least, long *number)
{
	char expected[80], *end;
	long value;

	errno = 0;
	value = strtol(line->rest, &end, 10);
	if (errno == 0 && value >= least && take_until(line, end)) {
		*number = value;
		return true;
	}
	snprintf(expected, sizeof(expected), "a whole number from %ld to %ld", least, LONG_MAX);
	return line_refuse(line, expected);
}

bool line_finished(struct line *line)
{
	line_take(line, "#"); /* an empty comment */
	return !*line->rest || line_refuse(line, "the end of the line");
}
