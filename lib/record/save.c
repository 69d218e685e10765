/* The one encoder.  It goes over the parts twice, and writes only once it knows that it can. */
#include "record/body.h"
#include "record/scan.h"
#include "record/time.h"

enum job { SURVEY, MEASURE, WRITE };

struct output {
	uint8_t *at;	/* when it writes */
	uint64_t size;	/* when it measures */
	size_t pending; /* in game time, when it does not write */
};

static HOT_INLINE void emit_node(enum job job, struct output *out, unsigned pieces,
				 const struct context *context, const struct node_state *state)
{
	if (job == MEASURE)
		out->size += size_of_pieces(pieces) + size_of_context(pieces) +
			     size_of_node_state(pieces);
	if (job != WRITE)
		return;
	put_pieces(&out->at, pieces);
	put_context(&out->at, pieces, context);
	put_node_state(&out->at, pieces, state);
}

static OUT_OF_LINE struct output any_node(struct scan *scan, enum job job, struct output out,
					  struct lane *lane, uintptr_t start,
					  const struct sched_node *node)
{
	struct node_state state = { 0 };
	unsigned pieces = sched__scan_node(scan, lane, start, node, &state);

	if (!is_sound_seq(lane->context.count))
		scan->err = -ERANGE;
	if (is_wide_context(pieces, &lane->context) || is_wide_node_state(pieces, &state))
		pieces |= WIDE;
	emit_node(job, &out, pieces, &lane->context, &state);
	return out;
}

/* Returns false if the entry would be wide. */
static HOT_INLINE bool emit_plain(enum job job, struct output *out, unsigned pieces,
				  const struct node_state *state)
{
	if (unlikely(is_wide_node_state(pieces, state)))
		return false;
	emit_node(job, out, pieces, NULL, state);
	return true;
}

static HOT_INLINE bool plain_node(enum job job, struct output *out, const struct lane *lane,
				  uintptr_t start, const struct sched_node *node)
{
	struct node_state state = { 0 };

	if (job == SURVEY) /* which only looks for what has no name */
		return is_bound_as(lane, start, node) &&
		       (!node->link.address_tag || is_on(lane->waits_on, lane, start, node));
	switch (scan_plain(lane, start, node, &state)) { /* for the pieces to be constants */
	case 0:
		return emit_plain(job, out, 0, &state);
	case WAITING:
		return emit_plain(job, out, WAITING, &state);
	case WAITING | HAS_PERIOD:
		return emit_plain(job, out, WAITING | HAS_PERIOD, &state);
	case HAS_PAST:
		return emit_plain(job, out, HAS_PAST, &state);
	default:
		return false;
	}
}

static HOT_INLINE struct output nodes_for(enum job job, struct scan *scan, struct output out)
{
	const struct sched_group *group = scan->group;
	const struct sched_node *node;
	struct lane lanes[LANES];

	lanes[0] = (struct lane){ 0 };
	FOR_EACH_RUN(at, group, SCHED_KIND_NODE) {
		struct lane *lane = LANE_OF(lanes, at.run);

		FOR_EACH_IN_RUN(node, at.run) {
			if (job != WRITE && unlikely(is_copy(node))) {
				scan->err = -EFAULT;
				return out;
			}
			if (!plain_node(job, &out, lane, at.run.start, node))
				out = any_node(scan, job, out, lane, at.run.start, node);
			if (job != WRITE && node->link.address_tag)
				out.pending += lane->in_game_time;
		}
	}
	return out;
}

static OUT_OF_LINE struct output nodes(enum job job, struct scan *scan, struct output out)
{
	if (job == WRITE)
		return nodes_for(WRITE, scan, out);
	return job == SURVEY ? nodes_for(SURVEY, scan, out) : nodes_for(MEASURE, scan, out);
}

static HOT_INLINE void emit_clock(enum job job, struct output *out, unsigned pieces,
				  const struct clock_state *state)
{
	if (job == MEASURE)
		out->size += size_of_pieces(pieces) + size_of_clock_state(pieces);
	if (job != WRITE)
		return;
	put_pieces(&out->at, pieces);
	put_clock_state(&out->at, pieces, state);
}

static HOT_INLINE struct output clocks(enum job job, struct scan *scan, struct output out,
				       uint8_t *offsets)
{
	const uint8_t *first = out.at;
	const struct sched_clock *clock;

	FOR_EACH_RUN(at, scan->group, SCHED_KIND_CLOCK)
		FOR_EACH_IN_RUN(clock, at.run) {
			struct clock_state state;
			unsigned pieces = scan_clock(scan, at.run.start, clock, &state);

			if (job == WRITE)
				put_exactly(&offsets, (size_t)(out.at - first), OFFSET_SIZE);
			if (unlikely(is_wide_clock_state(pieces, &state)))
				emit_clock(job, &out, pieces | WIDE, &state);
			else
				emit_clock(job, &out, pieces & UINT8_MAX, &state);
		}
	return out;
}

static struct output owners(enum job job, const struct scan *scan, struct output out)
{
	const struct sched_owner *owner;

	FOR_EACH_RUN(at, scan->group, SCHED_KIND_OWNER)
		FOR_EACH_IN_RUN(owner, at.run) {
			struct owner_state state = { owner->pauses };
			unsigned pieces = state.pauses ? IS_PAUSED : 0;

			pieces |= is_wide_owner_state(pieces, &state) ? WIDE : 0;
			out.size += size_of_pieces(pieces) + size_of_owner_state(pieces);
			if (job != WRITE)
				continue;
			put_pieces(&out.at, pieces);
			put_owner_state(&out.at, pieces, &state);
		}
	return out;
}

static size_t count_rows(const struct sched_part *parts)
{
	size_t rows = 0;

	for (const struct sched_part *part = parts; part->kind; part++)
		rows += part->count != 0;
	return rows;
}

static uint64_t offsets_size(const struct sched_group *group)
{
	return (uint64_t)group->count * sched__count_elements(group->parts, SCHED_KIND_CLOCK) *
	       OFFSET_SIZE;
}

static uint8_t *write_section(struct scan *scan, uint8_t *start)
{
	const struct sched_group *group = scan->group;
	struct output out = { .at = start + 4 };
	uint8_t *offsets;

	put(&out.at, group->number, 4);
	put(&out.at, group->count, 4);
	put(&out.at, count_rows(group->parts), 4);
	for (const struct sched_part *part = group->parts; part->kind; part++) {
		if (!part->count)
			continue;
		put(&out.at, part->number, 4);
		put(&out.at, (uint64_t)part->kind, 1);
		put(&out.at, part->count, 4);
	}
	offsets = out.at;
	out.at += offsets_size(group);
	out = nodes(WRITE, scan, owners(WRITE, scan, clocks(WRITE, scan, out, offsets)));
	put_exactly(&start, (size_t)(out.at - start), 4);
	return out.at;
}

/* All but the entries. */
static uint64_t frame_size(const struct scan *scan)
{
	uint64_t size = HEAD_SIZE + PADDING + (scan->world ? world_time_size(scan->loop) : 0);

	FOR_EACH_GROUP(group, &scan->objects)
		size += SECTION_HEAD_SIZE + count_rows(group->parts) * ROW_SIZE +
			offsets_size(group);
	return size;
}

/* A length that is always enough, or -ERANGE. */
static long longest_record(const struct scan *scan)
{
	const uint64_t longest[] = {
		[SCHED_KIND_NODE] =
			2 + size_of_context(NODE_PIECES) + size_of_node_state(NODE_PIECES),
		[SCHED_KIND_OWNER] = 2 + size_of_owner_state(OWNER_PIECES),
		[SCHED_KIND_CLOCK] = 2 + size_of_clock_state(CLOCK_PIECES),
	};
	uint64_t size = frame_size(scan);

	FOR_EACH_GROUP(group, &scan->objects) {
		uint64_t each = 0;

		for (const struct sched_part *part = group->parts; part->kind; part++)
			each += part->count * longest[part->kind];
		size += (uint64_t)min_of((int64_t)each, INT32_MAX) * group->count;
		if (size > INT32_MAX)
			return -ERANGE;
	}
	return (long)size;
}

/* The error that a save would meet, but for a lack of room. */
static int survey(struct scan *scan, enum job job, uint64_t *size)
{
	struct output out = { .size = frame_size(scan) };
	int err = sched__scan_parts_error(&scan->objects);

	if (!err && scan->world)
		err = sched__world_time_error(scan->world);
	if (err)
		return err;
	FOR_EACH_GROUP(group, &scan->objects) {
		scan->group = group;
		out = job == SURVEY ? clocks(SURVEY, scan, out, NULL)
				    : owners(job, scan, clocks(MEASURE, scan, out, NULL));
		out = nodes(job, scan, out);
	}
	*size = out.size;
	return scan->err || !scan->world ? scan->err : sched__world_lacks(scan, out.pending);
}

static long save(struct scan *scan, uint8_t *buf, size_t size)
{
	long longest = longest_record(scan);
	uint64_t needed = 0;
	uint8_t *at;
	int err;

	if (longest < 0 || !buf)
		return longest;
	err = survey(scan, size < (size_t)longest ? MEASURE : SURVEY, &needed);
	if (err || size < needed)
		return err ? err : -ENOBUFS;
	at = buf + HEAD_SIZE;
	if (scan->world)
		sched__put_world_time(&at, scan->world);
	FOR_EACH_GROUP(group, &scan->objects) {
		scan->group = group;
		at = write_section(scan, at);
	}
	put_exactly(&at, 0, PADDING);
	sched__body_seal(buf, (size_t)(at - buf), scan->world);
	return (long)(at - buf);
}

long sched_world_save(const struct sched_world *world, void *buf, size_t size)
{
	struct scan scan;
	int err = sched__world_error(world, &scan);

	return err ? err : save(&scan, buf, size);
}

const struct sched_node *sched_world_unlisted(const struct sched_world *world)
{
	struct scan scan;
	uint64_t size;

	if (sched__world_error(world, &scan) || survey(&scan, SURVEY, &size) != -ENXIO)
		return NULL;
	return scan.culprit;
}

long sched_group_save_(const struct sched_group *group, void *buf, size_t size,
		       struct sched_directory *directory)
{
	struct scan scan = { .objects = { group, 1, false }, .directory = directory };
	int err = sched__groups_error(&scan.objects);

	return err ? err : save(&scan, buf, size);
}

long sched_array_save(const void *array, size_t count, const struct sched_part *parts, void *buf,
		      size_t size, struct sched_directory *directory)
{
	/* The length needs no objects, so that a buffer can be made before they are. */
	struct sched_group group = array_as_group(buf ? array : &count, count, parts);

	return sched_group_save_(&group, buf, size, directory);
}

long sched_object_save_with(const void *object, const struct sched_part *parts, void *buf,
			    size_t size, struct sched_directory *directory)
{
	return object ? sched_array_save(object, 1, parts, buf, size, directory) : -EINVAL;
}

long sched_object_save(const void *object, const struct sched_part *parts, void *buf, size_t size)
{
	return sched_object_save_with(object, parts, buf, size, NULL);
}
