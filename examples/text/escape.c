/* Only printable ASCII goes out as it is: no input steers the terminal, and no byte hides. */
#include "text.h"
#include <errno.h>
#include <string.h>

void print_escaped(FILE *stream, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
		if (*at == '"' || *at == '\\')
			fprintf(stream, "\\%c", *at);
		else if (*at < ' ' || *at > '~')
			fprintf(stream, "\\x%02x", *at);
		else
			fputc(*at, stream);
	}
}

void perror_escaped(const char *path)
{
	const char *cause = strerror(errno);

	print_escaped(stderr, path);
	fprintf(stderr, ": %s\n", cause);
}
