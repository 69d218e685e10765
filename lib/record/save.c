/* Saving an object.  It goes over the parts twice, and writes only once it knows that it can. */
#include "record/body.h"

struct save {
	struct object object;
	struct sched_directory *directory;
	const struct sched_loop *loop; /* of the first clock that was met */
	uint8_t *at;		       /* NULL the first time over */
	int err;
	struct { /* an object's nodes mostly hang on the same things */
		const struct sched_queue *queue;
		const struct sched_owner *owner;
		struct ref on, owned_by;
		sched_time now;
	} last;
};

static struct ref ref_outside(struct save *save, enum sched_kind kind, const void *thing)
{
	struct sched_directory *directory = save->directory;
	struct ref ref = { kind == SCHED_KIND_QUEUE ? REF_QUEUE : REF_OUTSIDE, 0 };

	if (!directory || !directory->name || !directory->name(directory, kind, thing, &ref.id))
		save->err = -ENXIO;
	return ref;
}

static struct ref ref_to(struct save *save, enum sched_kind kind, const void *thing)
{
	struct label label;

	if (!thing)
		return (struct ref){ REF_NONE, 0 };
	if (sched__label_of(save->object, (int)kind, thing, &label))
		return ref_to_part(label);
	return ref_outside(save, kind, thing);
}

static struct ref ref_to_queue(struct save *save, const struct sched_queue *queue)
{
	const struct sched_clock *clock = queue ? clock_of(queue) : NULL;

	if (!clock)
		return ref_to(save, SCHED_KIND_QUEUE, queue);
	if (save->loop && save->loop != clock->loop)
		save->err = -EXDEV;
	save->loop = clock->loop;
	if (!is_nested(clock))
		return (struct ref){ queue->root ? REF_REAL : REF_GAME, 0 };
	return ref_to(save, SCHED_KIND_CLOCK, clock);
}

static void save_node(struct save *save, const struct sched_node *node)
{
	const struct sched_queue *queue = node->link.self ? node->queue : NULL;
	struct node_fields f;
	uint8_t *at = save->at;

	if (queue != save->last.queue) {
		save->last.queue = queue;
		save->last.on = ref_to_queue(save, queue);
		save->last.now = queue ? seen_on(queue) : 0;
	}
	if (node->owner != save->last.owner) {
		save->last.owner = node->owner;
		save->last.owned_by = ref_to(save, SCHED_KIND_OWNER, node->owner);
	}
	if (!at)
		return;
	f = sched__fields_of(node);
	if (has_end_time(&f))
		f.end = time_until(save->last.now, f.end);
	put_ref(&at, save->last.on);
	put_ref(&at, save->last.owned_by);
	put_fields(&at, &f, 2);
	put(&at, queue ? runner_of(queue)->seq : 0, 8);
	save->at = at;
}

static void save_clock(struct save *save, const struct sched_clock *clock)
{
	const struct sched_queue *parent = clock->update.parent;
	struct ref on = ref_to_queue(save, parent);
	struct sched_pace_ pace = clock->pace;

	if (!pace.den)
		save->err = -EINVAL; /* it was never initialised */
	if (!save->at)
		return;
	if (!parent)
		pace.before = pace.rate;
	put_ref(&save->at, on);
	sched__put_clock(&save->at, &pace, parent ? seen_on(parent) : pace.rate.parent_at);
}

static void save_entries(struct save *save)
{
	FOR_EACH_ELEMENT(part, index, save->object) {
		const void *element = element_of(save->object, part, index);

		if (part->kind == SCHED_KIND_NODE)
			save_node(save, element);
		else if (part->kind == SCHED_KIND_CLOCK)
			save_clock(save, element);
		else if (save->at)
			put(&save->at, ((const struct sched_owner *)element)->pauses, 4);
	}
}

static void put_table(uint8_t **at, const struct sched_part *parts, size_t rows)
{
	put(at, rows, 4);
	for (const struct sched_part *part = parts; part->kind; part++) {
		put(at, part->number, 4);
		put(at, (uint64_t)part->kind, 1);
		put(at, part->count, 4);
	}
}

long sched_object_save_with(const void *object, const struct sched_part *parts, void *buf,
			    size_t size, struct sched_directory *directory)
{
	struct save save = { .object = { (uintptr_t)object, parts }, .directory = directory };
	uint64_t length = HEAD_SIZE + 4;
	size_t rows = 0;

	save.err = sched__object_error(save.object);
	if (save.err)
		return save.err;
	for (; parts[rows].kind; rows++)
		length += ROW_SIZE + (uint64_t)parts[rows].count * entry_size(parts[rows].kind);
	if (length > INT32_MAX)
		return -ERANGE;
	if (!buf)
		return (long)length;
	save_entries(&save);
	if (save.err || size < length)
		return save.err ? save.err : -ENOBUFS;
	save.at = (uint8_t *)buf + HEAD_SIZE;
	put_table(&save.at, parts, rows);
	save_entries(&save);
	sched__body_seal(buf, (size_t)length);
	return (long)length;
}

long sched_object_save(const void *object, const struct sched_part *parts, void *buf, size_t size)
{
	return sched_object_save_with(object, parts, buf, size, NULL);
}
