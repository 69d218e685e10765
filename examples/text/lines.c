/* Gathers bytes into a line, and takes words and numbers from its front. */
#include "text.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define BOM    "\xef\xbb\xbf"

bool line_put(struct line *line, int byte)
{
	char *text = line->text;
	size_t length = line->length;
	bool ends_crlf = line->after_cr && byte == '\n';

	line->after_cr = byte == '\r';
	if (ends_crlf)
		return false;
	if (byte != '\n' && byte != '\r' && byte != EOF) {
		if (line->length++ < sizeof(line->text))
			text[length] = (char)byte;
		return false;
	}
	line->number++;
	line->length = 0;
	line->rest = NULL;
	if (length >= sizeof(line->text) || memchr(text, '\0', length))
		return true;
	text[length] = '\0';
	if (line->number == 1 && strncmp(text, BOM, strlen(BOM)) == 0)
		text += strlen(BOM);
	length = strcspn(text, "#");
	while (length > 0 && strchr(BLANKS, text[length - 1]))
		length--;
	text[length] = '\0';
	line->rest = text + strspn(text, BLANKS);
	return length > 0;
}

bool line_readable(const struct line *line)
{
	if (!line->rest)
		fprintf(stderr, "line %ld: is over %zu bytes long, or has a NUL byte\n",
			line->number, sizeof(line->text) - 1);
	return line->rest != NULL;
}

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

/* Takes the next word, if it has that length. */
static bool take(struct line *line, size_t length)
{
	if (length == 0 || length != strcspn(line->rest, BLANKS))
		return false;
	line->rest += length + strspn(line->rest + length, BLANKS);
	return true;
}

bool line_take(struct line *line, const char *word)
{
	return strncasecmp(line->rest, word, strlen(word)) == 0 && take(line, strlen(word));
}

bool line_take_number(struct line *line, long least, long *number)
{
	char expected[80], *end;
	long value;

	errno = 0;
	value = strtol(line->rest, &end, 10);
	if (errno == 0 && value >= least && take(line, (size_t)(end - line->rest))) {
		*number = value;
		return true;
	}
	snprintf(expected, sizeof(expected), "a whole number from %ld to %ld", least, LONG_MAX);
	return line_refuse(line, expected);
}

bool line_finished(const struct line *line)
{
	return !*line->rest || line_refuse(line, "the end of the line");
}
