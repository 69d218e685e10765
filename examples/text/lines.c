/* Bytes into lines.  They come one at a time, so it cannot matter where a read cut them. */
#include "text.h"
#include <string.h>

static bool drop_suffix(struct line *line, const char *suffix)
{
	size_t size = strlen(suffix);

	if (line->length < size || memcmp(line->text + line->length - size, suffix, size) != 0)
		return false;
	line->length -= size;
	return true;
}

static bool between_words(const struct line *line)
{
	return line->length == 0 || line->text[line->length - 1] == ' ';
}

static void append(struct line *line, char byte)
{
	if (byte == ' ' && between_words(line))
		return;
	if (line->length < sizeof(line->text) - 1)
		line->text[line->length++] = byte;
	else if (byte != ' ')
		line->too_long = true;
}

/* A # with words before it and none after it stays a word, since it is the name of a key. */
static void add_to_comment(struct line *line, bool blank)
{
	if (!blank)
		drop_suffix(line, " #");
}

static void add(struct line *line, char byte)
{
	bool blank = byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v';

	if (byte == '\0') {
		line->has_nul = true;
	} else if (line->in_comment) {
		add_to_comment(line, blank);
	} else if (byte == '#' && between_words(line)) {
		line->in_comment = true;
		if (line->length > 0)
			append(line, byte);
	} else if (blank) {
		append(line, ' ');
	} else {
		append(line, byte);

		/* Neither shows in an editor: a byte-order mark, and a no-break space. */
		if (drop_suffix(line, "\xef\xbb\xbf") || drop_suffix(line, "\xc2\xa0"))
			append(line, ' ');
	}
}

static bool finish(struct line *line)
{
	drop_suffix(line, " ");
	line->text[line->length] = '\0';
	line->rest = line->text;
	line->open = false;
	return line->length > 0 || line->has_nul;
}

bool line_put(struct line *line, int byte)
{
	bool ends_crlf = line->after_cr && byte == '\n';

	line->after_cr = byte == '\r';
	if (ends_crlf || (byte == EOF && !line->open))
		return false;
	if (!line->open)
		*line = (struct line){ .number = line->number + 1,
				       .open = true,
				       .after_cr = line->after_cr };
	if (byte == '\n' || byte == '\r' || byte == EOF)
		return finish(line);
	add(line, (char)byte);
	return false;
}
