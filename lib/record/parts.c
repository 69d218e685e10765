/* Checking a list of parts, and finding one's way in it. */
#include "record/parts.h"

static size_t end_of_part(const struct sched_part *part)
{
	return part->offset + part->count * part->stride;
}

static bool repeats_earlier(const struct sched_part *parts, const struct sched_part *part)
{
	for (const struct sched_part *other = parts; other < part; other++)
		if (other->number == part->number ||
		    (other->offset < end_of_part(part) && part->offset < end_of_part(other)))
			return true;
	return false;
}

static int list_error(const struct sched_part *parts)
{
	bool rising = true; /* as most lists are, which then need no search */

	for (const struct sched_part *part = parts; part->kind; part++) {
		if ((unsigned)part->kind > SCHED_KIND_CLOCK ||
		    part->object_size != parts->object_size)
			return -EINVAL;
		if (part == parts)
			continue;
		rising &= part->number > part[-1].number && part->offset >= end_of_part(part - 1);
		if (!rising && repeats_earlier(parts, part))
			return -EEXIST;
	}
	return 0;
}

/* A clock that is detached, or still zero-filled, is in nobody's way. */
static int element_error(int kind, const void *element)
{
	const struct sched_clock *clock = element;

	if (kind == SCHED_KIND_NODE)
		return node_error(element);
	if (kind == SCHED_KIND_OWNER)
		return owner_error(element);
	if (!clock->loop)
		return 0;
	return is_nested(clock) ? clock_error(clock) : -EINVAL;
}

int sched__object_error(struct object object)
{
	int err = object.start && object.parts ? list_error(object.parts) : -EINVAL;

	if (err)
		return err;
	FOR_EACH_ELEMENT(part, index, object)
		if ((err = element_error(part->kind, element_of(object, part, index))))
			return err;
	return 0;
}

bool sched__label_of(struct object object, int kind, const void *thing, struct label *label)
{
	for (const struct sched_part *part = object.parts; part->kind; part++) {
		uintptr_t into = (uintptr_t)thing - object.start - part->offset;

		if (part->kind == kind && into < part->count * part->stride) {
			label->number = part->number;
			label->index = into ? (uint32_t)(into / part->stride) : 0;
			return true;
		}
	}
	return false;
}

void *sched__labelled(struct object object, int kind, struct label label)
{
	const struct sched_part *part = part_numbered(object, kind, label.number);

	return part && label.index < part->count ? element_of(object, part, label.index) : NULL;
}
