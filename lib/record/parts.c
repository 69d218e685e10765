/* Checking groups and their lists of parts, and finding one's way among their objects. */
#include "record/parts.h"

size_t sched__count_elements(const struct sched_part *parts, int kind)
{
	size_t count = 0;

	for (const struct sched_part *part = parts; part->kind; part++)
		count += part->kind == kind ? part->count : 0;
	return count;
}

static bool repeats_earlier(const struct sched_part *parts, const struct sched_part *part)
{
	for (const struct sched_part *other = parts; other < part; other++)
		if (parts_clash(other, part))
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

static int group_error(const struct sched_group *group)
{
	int err = group->parts && (!group->count || group->objects || group->at)
			  ? list_error(group->parts)
			  : -EINVAL;

	if (err || group->count > INT32_MAX)
		return err ? err : -ERANGE;
	for (size_t object = 0; group->at && object < group->count; object++)
		if (!object_at(group, object))
			return -EINVAL;
	return 0;
}

int sched__groups_error(const struct objects *objects)
{
	if (objects->count && !objects->groups)
		return -EINVAL;
	FOR_EACH_GROUP(group, objects) {
		int err = group_error(group);

		if (err || sched__group_numbered(objects, group->number) != group)
			return err ? err : -EEXIST;
	}
	return 0;
}

const struct sched_group *sched__group_numbered(const struct objects *objects, uint32_t number)
{
	FOR_EACH_GROUP(group, objects)
		if (group->number == number)
			return group;
	return NULL;
}

void *sched__labelled(const struct objects *objects, int kind, struct label label)
{
	const struct sched_group *group = sched__group_numbered(objects, label.group);
	const struct sched_part *part =
		group ? part_numbered(group->parts, kind, label.number) : NULL;

	if (!part || label.index >= part->count)
		return NULL;
	return element_of(object_at(group, label.object), part, label.index);
}

bool sched__label_within(uintptr_t start, const struct sched_part *parts, int kind,
			 const void *thing, struct label *label)
{
	for (const struct sched_part *part = parts; part->kind; part++) {
		uintptr_t into = (uintptr_t)thing - start - part->offset;

		if (part->kind == kind && into < part->count * part->stride) {
			label->number = part->number;
			label->index = into ? (uint32_t)(into / part->stride) : 0;
			return true;
		}
	}
	return false;
}

/*
 * The owners of a scattered group, and its clocks, are each a hash table by address.  There is no
 * memory for one, so each element is also a bucket.  They are numbered from 1.
 */
struct table {
	const struct sched_group *group;
	int kind;
	size_t each, size; /* the elements of one object, and of all */
};

static struct table table_of(const struct sched_group *group, int kind)
{
	size_t each = sched__count_elements(group->parts, kind);

	return (struct table){ group, kind, each, each * group->count };
}

static void *element_numbered(const struct table *table, size_t number)
{
	const struct sched_part *part = table->group->parts;
	size_t index = (number - 1) % table->each;

	for (; part->kind != table->kind || index >= part->count; part++)
		index -= part->kind == table->kind ? part->count : 0;
	return element_of(object_at(table->group, (number - 1) / table->each), part, index);
}

static struct sched_bucket_ *bucket_in(void *element, int kind)
{
	return kind == SCHED_KIND_OWNER ? &((struct sched_owner *)element)->bucket
					: &((struct sched_clock *)element)->fixed.bucket;
}

static struct sched_bucket_ *bucket_for(const struct table *table, const void *thing)
{
	size_t number = (size_t)((uint64_t)sched_tag_(thing) * table->size >> 32) + 1;

	return bucket_in(element_numbered(table, number), table->kind);
}

static void fill_table(struct table table)
{
	uint32_t number = 0;
	void *element;

	FOR_EACH_RUN(at, table.group, table.kind)
		FOR_EACH_IN_RUN(element, at.run)
			bucket_in(element, table.kind)->first = 0;
	FOR_EACH_RUN(at, table.group, table.kind)
		FOR_EACH_IN_RUN(element, at.run) {
			struct sched_bucket_ *bucket = bucket_for(&table, element);

			bucket_in(element, table.kind)->next = bucket->first;
			bucket->first = ++number;
		}
}

/* The place of the object that has the thing, or the count. */
static size_t look_up(struct objects *objects, struct table table, const void *thing)
{
	if (!table.size)
		return table.group->count;
	if (!objects->is_indexed)
		FOR_EACH_GROUP(group, objects)
			for (int kind = SCHED_KIND_OWNER; group->at && kind <= SCHED_KIND_CLOCK;
			     kind++)
				fill_table(table_of(group, kind));
	objects->is_indexed = true;
	/* Numbers fall along a chain, unless the group gives one object twice. */
	for (size_t number = bucket_for(&table, thing)->first, above = SIZE_MAX;
	     number && number < above;) {
		void *element = element_numbered(&table, number);

		if (element == thing)
			return (number - 1) / table.each;
		above = number;
		number = bucket_in(element, table.kind)->next;
	}
	return table.group->count;
}

bool sched__label_of(struct objects *objects, int kind, const void *thing, struct label *label)
{
	FOR_EACH_GROUP(group, objects) {
		size_t size = group->parts->object_size, object = group->count;

		if (group->at)
			object = look_up(objects, table_of(group, kind), thing);
		else if ((uintptr_t)thing - (uintptr_t)group->objects < group->count * size)
			object = ((uintptr_t)thing - (uintptr_t)group->objects) / size;
		label->group = group->number;
		label->object = (uint32_t)object;
		if (object < group->count &&
		    sched__label_within(object_at(group, object), group->parts, kind, thing, label))
			return true;
	}
	return false;
}
