/* The head of an object's record, and the table in its body. */
#include "record/body.h"

static const struct kind object_kind = { 'J', { 0, HEAD_SIZE } };

static inline uint64_t add_to_sum(uint64_t sum, uint64_t word)
{
	return (sum << 23 | sum >> 41) * 5 + word * UINT64_C(0x9e3779b97f4a7c15);
}

/*
 * A word at a time, since a CRC would take longer than all the rest of a save.  Each step is one to
 * one in either argument, so damage within one word always shows.
 */
static uint64_t body_sum(const uint8_t *at, size_t size)
{
	uint64_t sum = size, rest = 0;

	for (; size >= 8; size -= 8)
		sum = add_to_sum(sum, take(&at, 8));
	while (size--)
		rest = rest << 8 | at[size];
	return add_to_sum(sum, rest);
}

void sched__body_seal(void *buf, size_t size)
{
	uint8_t *at;

	sched__record_begin(object_kind, 2, buf, size, &at);
	put(&at, size - HEAD_SIZE, 4);
	put(&at, body_sum((uint8_t *)buf + HEAD_SIZE, size - HEAD_SIZE), 8);
	sched__record_end(buf);
}

static bool repeats_a_number(const struct body *body, const struct row *row)
{
	struct row other = row_before_first(body);

	do
		next_row(body, &other);
	while (other.number != row->number);
	return other.next != row->next;
}

/* Whether the rows account for all the entries, to the byte. */
static bool is_sound_table(const struct body *body, size_t entries_size)
{
	struct row row = row_before_first(body);
	int64_t highest = -1;

	while (next_row(body, &row)) {
		uint64_t size = (uint64_t)row.count * entry_size(row.kind);

		if (row.kind < SCHED_KIND_NODE || row.kind > SCHED_KIND_CLOCK ||
		    size > entries_size || (row.number <= highest && repeats_a_number(body, &row)))
			return false;
		highest = max_of(highest, row.number);
		entries_size -= (size_t)size;
	}
	return !entries_size;
}

int sched__body_open(struct body *body, const void *buf, size_t size)
{
	const uint8_t *at, *start;
	int version = sched__record_open(object_kind, buf, size, &at);
	uint64_t length, table_size;

	if (version < 0)
		return version;
	start = (const uint8_t *)buf + HEAD_SIZE;
	length = take(&at, 4);
	if (length > size - HEAD_SIZE)
		return -EMSGSIZE;
	if (take(&at, 8) != body_sum(start, (size_t)length))
		return -EBADMSG;
	if (length < 4 || length > INT32_MAX - HEAD_SIZE)
		return -EDOM;
	table_size = take(&start, 4) * ROW_SIZE;
	if (table_size > length - 4)
		return -EDOM;
	*body = (struct body){ start, start + table_size, (size_t)length + HEAD_SIZE };
	return is_sound_table(body, (size_t)(length - 4 - table_size)) ? 0 : -EDOM;
}

const uint8_t *sched__body_entry(const struct body *body, int kind, struct label label)
{
	struct row row = row_before_first(body);

	while (next_row(body, &row))
		if (row.number == label.number && row.kind == kind && label.index < row.count)
			return row.entries + label.index * entry_size(kind);
	return NULL;
}
