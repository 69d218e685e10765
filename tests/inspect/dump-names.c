/* Whatever bytes a name holds, a dump stays text and its columns stay straight. */
#include "harness.h"

#include <stdio.h>

/* Returns a dump of one node, from where its name starts. */
static char *dump_from_name(const char *name, enum sched_format format)
{
	static struct sink text;
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node node = SCHED_NODE_INIT(NULL);

	text.size = 0;
	sched_node_set_name(&node, name);
	sched_node_after(&node, &queue, 0);
	if (sched_queue_dump(&queue, format, sink_write, &text))
		FAIL("the dump failed");
	return strstr(text.bytes, "name");
}

static void expect_table(const char *name, const char *shown, int columns)
{
	char title[512], cell[512];
	const char *dump = dump_from_name(name, SCHED_DUMP_TABLE);

	snprintf(title, sizeof(title), "%-*s  owner", columns, "name");
	snprintf(cell, sizeof(cell), "\nNULL      %s%*s  -  ", shown, columns < 4 ? 4 - columns : 0,
		 "");
	if (strstr(dump, title) != dump || !strstr(dump, cell))
		FAIL("'%s' should take %d columns in\n%s", shown, columns, dump);
}

static void expect_json(const char *name, const char *shown)
{
	char field[1024];
	const char *dump = dump_from_name(name, SCHED_DUMP_JSON);

	snprintf(field, sizeof(field), "name\":\"%s\",\"owner\"", shown);
	if (strstr(dump, field) != dump)
		FAIL("no '%s' in %s", shown, dump);
}

TEST(quotes_and_control_bytes_are_escaped)
{
	expect_table("", "", 0);
	expect_json("", "");
	expect_table("a\"b\\c", "a\"b\\\\c", 6);
	expect_json("a\"b\\c", "a\\\"b\\\\c");
	expect_table("\n\033[2J", "\\x0a\\x1b[2J", 11);
	expect_json("\n\033[2J", "\\u000a\\u001b[2J");
}

TEST(invalid_utf8_is_shown_byte_by_byte)
{
	static const char *const invalid[] = {
		"\x80",
		"\xbf\x80",
		"\xc2",
		"\xe2\x82",
		"\xf0\x9f\x98",
		"\xc0\x80",
		"\xc1\xbf",
		"\xe0\x9f\xbf",
		"\xf0\x8f\xbf\xbf",
		"\xed\xa0\x80",
		"\xed\xbf\xbf",
		"\xf4\x90\x80\x80",
		"\xf8\x90\x80\x80",
		"\xff\xbf\xbf\xbf",
		"\xc3\xc3",
		"\xe2\x82\xc0",
	};

	for (size_t i = 0; i < COUNT_OF(invalid); i++) {
		char plain[32], json[32];
		size_t n = 0;

		for (; invalid[i][n]; n++) {
			sprintf(plain + 4 * n, "\\x%02x", (unsigned char)invalid[i][n]);
			sprintf(json + 6 * n, "\\ufffd");
		}
		expect_table(invalid[i], plain, 4 * (int)n);
		expect_json(invalid[i], json);
	}
	expect_json("\xc3(\xe2\x82\xac", "\\ufffd(\xe2\x82\xac");
}

enum { ESCAPED = -1 };

static void expect_character(uint32_t code, int width)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	char name[16] = "name", plain[32] = "name", json[16];

	for (int i = 0; i <= tail; i++) {
		uint32_t bits = code >> 6 * (tail - i);
		uint8_t byte = (uint8_t)(i ? 0x80 | (bits & 0x3f) : leads[tail] | bits);

		name[4 + i] = (char)byte;
		sprintf(strchr(plain, '\0'), "\\x%02x", byte);
	}
	sprintf(json, "name\\u%04x", (unsigned)code & 0xffff);
	expect_table(name, width == ESCAPED ? plain : name,
		     4 + (width == ESCAPED ? 4 * (tail + 1) : width));
	expect_json(name, width == ESCAPED ? json : name);
}

TEST(each_range_of_characters_has_its_width)
{
	static const struct {
		uint32_t first, last;
		int width;
	} ranges[] = {
		{ 0x7f, 0x9f, ESCAPED },     /* delete and the C1 controls */
		{ 0x300, 0x36f, 0 },	     /* combining accents */
		{ 0x61c, 0x61c, ESCAPED },   /* the Arabic letter mark */
		{ 0x1100, 0x115f, 2 },	     /* Hangul initials */
		{ 0x200b, 0x200f, ESCAPED }, /* invisible spaces, joiners and marks */
		{ 0x2028, 0x202e, ESCAPED }, /* line breaks and overrides of direction */
		{ 0x2066, 0x2069, ESCAPED }, /* isolates of direction */
		{ 0x2e80, 0xa4cf, 2 },	     /* Chinese, Japanese and Yi */
		{ 0xac00, 0xd7a3, 2 },	     /* Hangul syllables */
		{ 0xf900, 0xfaff, 2 },	     /* compatibility ideographs */
		{ 0xff01, 0xff60, 2 },	     /* full-width forms */
		{ 0x1f300, 0x1faff, 2 },     /* emoji */
		{ 0x20000, 0x3fffd, 2 },     /* rare ideographs */
	};
	static const uint32_t narrow[] = { ' ',	   0x7ff,  0x800,   0xd7ff,
					   0xe000, 0xffff, 0x10000, 0x10ffff };

	expect_character(1, ESCAPED);
	expect_character(0x1f, ESCAPED);
	expect_character(0x80, ESCAPED);
	for (size_t i = 0; i < COUNT_OF(narrow); i++)
		expect_character(narrow[i], 1);
	for (size_t i = 0; i < COUNT_OF(ranges); i++) {
		expect_character(ranges[i].first - 1, 1);
		expect_character(ranges[i].first, ranges[i].width);
		expect_character(ranges[i].last, ranges[i].width);
		expect_character(ranges[i].last + 1, 1);
	}
}

TEST(a_long_name_is_cut_in_a_table_and_whole_in_json)
{
	char name[700] = "", cut[64] = "";

	memset(name, 'x', 48);
	expect_table(name, name, 48);
	snprintf(cut, sizeof(cut), "%.48s...", name);
	name[48] = 'y';
	expect_table(name, cut, 51);
	/* Wide characters, at each offset from the end of the library's buffer. */
	for (size_t start = 0; start < 3; start++) {
		for (size_t at = start; at < 600; at += 3)
			memcpy(name + at, "\xe6\x97\xa5", 4);
		expect_json(name, name);
		name[start] = 'x';
	}
}

TEST(a_name_of_combining_marks_is_cut_by_its_bytes)
{
	static char name[2 + 2 * 50000 + 1] = "ab";
	char cut[384 + sizeof("...")];

	for (size_t at = 2; at < 384; at += 2)
		memcpy(name + at, "\xcc\x81", 3);
	expect_table(name, name, 2);
	snprintf(cut, sizeof(cut), "%.384s...", name);
	name[384] = 'c';
	expect_table(name, cut, 5);
	for (size_t at = 384; at < sizeof(name) - 1; at += 2)
		memcpy(name + at, "\xcc\x81", 3);
	expect_table(name, cut, 5);
}

TEST(a_table_shows_the_end_of_a_long_cxx_name)
{
	static const char name[] =
		"gamesched::member_timer<&game::enemies::ogre_chief::swing_club>";
	static struct sink text;
	struct sched_queue queue = SCHED_QUEUE_INIT(0);
	struct sched_node node;

	text.size = 0;
	sched_node_init_named(&node, NULL, name);
	sched_node_after(&node, &queue, 0);
	OK(sched_queue_dump(&queue, SCHED_DUMP_TABLE, sink_write, &text));
	YES(strstr(text.bytes, name));
	text = (struct sink){ .size = 0 };
	OK(sched_queue_dump(&queue, SCHED_DUMP_JSON, sink_write, &text));
	YES(strstr(text.bytes, "\"gamesched::member_timer<"));
}
