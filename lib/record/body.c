/* The head of a record of objects, its sections, and their entries. */
#include "record/body.h"

static struct kind kind_of(bool is_world)
{
	return is_world ? (struct kind){ 'W', { 0, 0, 0, HEAD_SIZE } }
			: (struct kind){ 'J', { 0, HEAD_SIZE, HEAD_SIZE, HEAD_SIZE } };
}

static inline uint64_t add_to_sum(uint64_t sum, uint64_t word)
{
	return (sum << 23 | sum >> 41) * 5 + word * UINT64_C(0x9e3779b97f4a7c15);
}

/*
 * A word at a time, since a CRC would take longer than all the rest of a save.  Each step is one to
 * one in either argument, so damage within one word always shows.  From version 3 on, four sums are
 * under way at once, so that a step need not wait for the one before.
 */
static uint64_t body_sum(const uint8_t *at, size_t size, int version)
{
	uint64_t sum = size, rest = 0;

	if (version > 2) {
		uint64_t second = 0, third = 0, fourth = 0;

		for (; size >= 32; size -= 32) {
			sum = add_to_sum(sum, take(&at, 8));
			second = add_to_sum(second, take(&at, 8));
			third = add_to_sum(third, take(&at, 8));
			fourth = add_to_sum(fourth, take(&at, 8));
		}
		sum = add_to_sum(add_to_sum(add_to_sum(sum, second), third), fourth);
	}
	for (const uint8_t *end = at + size / 8 * 8; at != end;)
		sum = add_to_sum(sum, take(&at, 8));
	for (size %= 8; size--;)
		rest = rest << 8 | at[size];
	return add_to_sum(sum, rest);
}

void sched__body_seal(void *buf, size_t size, bool is_world)
{
	uint8_t fields[HEAD_SIZE], *at = fields;

	put(&at, size - HEAD_SIZE, 4);
	put(&at, body_sum((uint8_t *)buf + HEAD_SIZE, size - HEAD_SIZE, NEWEST_VERSION), 8);
	sched__record_write(kind_of(is_world), fields, buf, size);
}

int sched__body_open(struct body *body, const void *buf, size_t size, bool is_world)
{
	const uint8_t *at, *start;
	int version = sched__record_open(kind_of(is_world), buf, size, &at);
	uint64_t length, padding = version > 3 ? PADDING : 0;

	if (version < 0)
		return version;
	start = (const uint8_t *)buf + HEAD_SIZE;
	length = take(&at, 4);
	if (length > (size < INT32_MAX ? size : INT32_MAX) - HEAD_SIZE)
		return -EMSGSIZE;
	if (take(&at, 8) != body_sum(start, (size_t)length, version))
		return -EBADMSG;
	if (length < 4 + padding)
		return -EDOM;
	*body = (struct body){ version, is_world,
			       false,	(size_t)length + HEAD_SIZE,
			       start,	start + length - padding };
	return 0;
}

/* Returns false if the head, the table or the offsets do not fit. */
static bool read_section(const struct body *body, const uint8_t *at, struct section *section)
{
	uint64_t rows, size = (uint64_t)(body->end - at), elements[SCHED_KIND_CLOCK + 1] = { 0 };

	*section = (struct section){ .version = body->version, .end = body->end };
	if (body->version > 3) {
		uint64_t room = size;

		if (room < SECTION_HEAD_SIZE)
			return false;
		size = take(&at, 4);
		if (size > room || size < SECTION_HEAD_SIZE)
			return false;
		section->end = at - 4 + size;
		section->number = (uint32_t)take(&at, 4);
		section->objects = (size_t)take(&at, 4);
	}
	rows = take(&at, 4);
	if (rows * ROW_SIZE > (uint64_t)(section->end - at))
		return false;
	for (section->table = at; rows; rows--) {
		struct row row = take_row(&at);

		if (row.kind < SCHED_KIND_NODE || row.kind > SCHED_KIND_CLOCK ||
		    (elements[row.kind] += row.count) > INT32_MAX ||
		    (body->version > 2 && !row.count))
			return false;
		section->elements[row.kind] += row.count;
	}
	section->table_end = at;
	if (body->version < 4 && !sched__old_count_objects(section, &at))
		return false;
	section->offsets = section->clocks = at;
	if (body->version == 2)
		return true;
	/* Each entry takes a byte at least. */
	size = elements[SCHED_KIND_NODE] + elements[SCHED_KIND_OWNER] +
	       elements[SCHED_KIND_CLOCK] * (1 + OFFSET_SIZE);
	if (section->objects > INT32_MAX ||
	    (section->objects && size > (size_t)(section->end - at) / section->objects))
		return false;
	section->clocks += section->objects * section->elements[SCHED_KIND_CLOCK] * OFFSET_SIZE;
	return true;
}

bool sched__next_section(const struct body *body, struct section *section)
{
	const uint8_t *at = section->end ? section->end : body->first;

	if (at != body->end)
		read_section(body, at, section);
	return at != body->end;
}

static bool repeats_a_number(const struct section *section)
{
	int64_t highest = -1;

	for (const uint8_t *at = section->table; at < section->table_end;) {
		uint32_t number = take_row(&at).number;
		const uint8_t *other = section->table;

		while (number <= highest && take_row(&other).number != number)
			continue;
		if (number <= highest && other != at)
			return true;
		highest = max_of(highest, number);
	}
	return false;
}

/* The start of a section that is known to fit, or NULL. */
static const uint8_t *section_numbered(const struct body *body, uint32_t number)
{
	if (body->version < 4)
		return body->first;
	for (const uint8_t *start = body->first, *at; (at = start) != body->end;) {
		uint64_t size = take(&at, 4);

		if (take(&at, 4) == number)
			return start;
		start += size;
	}
	return NULL;
}

int sched__sections_error(const struct body *body, size_t most_rows)
{
	struct section section = { .end = body->first };
	size_t rows = 0;

	while (section.end != body->end) {
		const uint8_t *start = section.end;

		if (!read_section(body, start, &section))
			return -EDOM;
		rows += (size_t)(section.table_end - section.table) / ROW_SIZE + body->is_world;
		if (rows > most_rows)
			return -E2BIG;
		if (repeats_a_number(&section) || section_numbered(body, section.number) != start ||
		    (!body->is_world && (section.number || section.end != body->end)))
			return -EDOM;
	}
	return 0;
}

size_t sched__place_of_clock(const struct section *section, struct label label)
{
	size_t place = label.index;
	struct row row;

	for (const uint8_t *at = section->table; (row = take_row(&at)).number != label.number;)
		place += row.kind == SCHED_KIND_CLOCK ? row.count : 0;
	return place;
}

static bool find_element(const struct body *body, int kind, struct label label,
			 struct section *section, const uint8_t **entry)
{
	const uint8_t *at = section_numbered(body, label.group);
	size_t clocks, bytes = label.index * fixed_entry_size(kind);
	struct row row = { 0 };

	if (!at)
		return false;
	read_section(body, at, section);
	for (at = section->table;
	     at < section->table_end && (row = take_row(&at)).number != label.number;) {
		bytes += row.count * fixed_entry_size(row.kind);
	}
	if (row.number != label.number || row.kind != kind || label.index >= row.count ||
	    label.object >= section->objects)
		return false;
	if (kind != SCHED_KIND_CLOCK)
		return true;
	clocks = label.object * section->elements[SCHED_KIND_CLOCK] +
		 sched__place_of_clock(section, label);
	if (body->version > 2) {
		at = section->offsets + clocks * OFFSET_SIZE;
		bytes = (size_t)take(&at, OFFSET_SIZE);
	}
	/* The offset may have yet to be judged. */
	*entry = bytes < (size_t)(section->end - section->clocks) ? section->clocks + bytes
								  : section->end;
	return true;
}

bool sched__body_has(const struct body *body, int kind, struct label label)
{
	struct section section;
	const uint8_t *entry;

	return find_element(body, kind, label, &section, &entry);
}

uint32_t sched__clock_labelled(const struct body *body, struct label label,
			       struct clock_state *state)
{
	struct section section;
	const uint8_t *entry;

	if (!find_element(body, SCHED_KIND_CLOCK, label, &section, &entry))
		return UNSOUND;
	return sched__read_clock(&section, &entry, state);
}

struct ref sched__pace_labelled(const struct body *body, struct label label,
				struct sched_pace_ *pace)
{
	struct clock_state state = { 0 };

	set_pace(pace, sched__clock_labelled(body, label, &state), &state, 0);
	return state.parent;
}

const uint8_t *sched__first_owner(const struct section *section)
{
	const uint8_t *at = section->clocks - OFFSET_SIZE;
	struct clock_state last;

	if (section->clocks == section->offsets)
		return section->clocks;
	at = section->clocks + take(&at, OFFSET_SIZE);
	sched__read_clock(section, &at, &last);
	return at;
}

const uint8_t *sched__first_node(const struct section *section)
{
	struct saved_run owners =
		before_saved_runs(section, NULL, SCHED_KIND_OWNER, sched__first_owner(section));
	struct owner_state state;

	FOR_EACH_SAVED(owners, section, NULL, SCHED_KIND_OWNER)
		if (sched__read_owner(section, &owners.at, &state) == UNSOUND)
			return NULL;
	return next_kind(section, &owners);
}

/* The padding of the body lets the pieces be read before it is known that there are any. */
static uint32_t read_pieces(const struct section *section, const uint8_t **at, uint32_t known)
{
	uint32_t pieces = *at < section->end ? take_pieces(at) : UNSOUND;

	return pieces & ~known ? UNSOUND : pieces & ~(uint32_t)MORE;
}

static bool has_room(const struct section *section, const uint8_t *at, unsigned size)
{
	return section->end - at >= (ptrdiff_t)size;
}

uint32_t sched__read_clock(const struct section *section, const uint8_t **at,
			   struct clock_state *state)
{
	uint32_t pieces;

	*state = (struct clock_state){ 0 };
	if (section->version < 4)
		return sched__old_clock(section, at, state);
	pieces = read_pieces(section, at, CLOCK_PIECES);
	if (pieces == UNSOUND || !has_room(section, *at, size_of_clock_state(pieces)))
		return UNSOUND;
	take_clock_state(at, pieces, state);
	return pieces;
}

uint32_t sched__read_owner(const struct section *section, const uint8_t **at,
			   struct owner_state *state)
{
	uint32_t pieces;

	state->pauses = 0;
	if (section->version < 4)
		return sched__old_owner(section, at, state);
	pieces = read_pieces(section, at, OWNER_PIECES);
	if (pieces == UNSOUND || !has_room(section, *at, size_of_owner_state(pieces)))
		return UNSOUND;
	take_owner_state(at, pieces, state);
	return pieces;
}

uint32_t sched__read_node(const struct section *section, const uint8_t **at,
			  struct context *context, struct node_state *state)
{
	uint32_t pieces;

	*state = (struct node_state){ 0 };
	if (section->version < 4)
		return sched__old_node(section, at, context, state);
	pieces = read_pieces(section, at, NODE_PIECES);
	if (pieces == UNSOUND ||
	    !has_room(section, *at, size_of_context(pieces) + size_of_node_state(pieces)))
		return UNSOUND;
	take_context(at, pieces, context);
	take_node_state(at, pieces, state);
	return pieces;
}
