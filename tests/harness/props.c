#include "props.h"

#include "expect.h"

#include <stdlib.h>
#include <string.h>

void arm_again(struct sched_node *node)
{
	sched_node_after(node, sched_node_queue(node), 0);
}

void arm_in_place(struct sched_node *node)
{
	sched_node_at(node, sched_node_queue(node), sched_node_end(node));
}

bool never_alive(struct sched_owner *owner)
{
	return !owner;
}

struct sched_node *heap_node(sched_fn *fn)
{
	struct sched_node *node = malloc(sizeof(*node));

	YES(node);
	sched_node_init(node, fn);
	return node;
}

void heap_node_free(struct sched_node *node)
{
	sched_node_cancel(node);
	free(node);
}

static sched_time read_dial(struct sched_source *source)
{
	return sched_container_of(source, struct dial, source)->now;
}

struct dial dial_at(sched_time now)
{
	return (struct dial){ { read_dial }, now };
}

int sink_write(void *text, const char *bytes, size_t size)
{
	struct sink *to = text;

	if (++to->calls == to->fail_at)
		return to->result;
	if (!size || size >= sizeof(to->bytes) - to->size)
		FAIL("a write of %zu bytes after %zu", size, to->size);
	memcpy(to->bytes + to->size, bytes, size);
	to->size += size;
	to->bytes[to->size] = '\0';
	return 0;
}
