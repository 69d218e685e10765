#include "watch.h"

static struct sink heard;

static char letter_of(const struct sched_node *node)
{
	for (int i = 0; i < PROBES; i++)
		if (node == NODE(i))
			return (char)('A' + i);
	return *sched_node_name(node);
}

static void hear(struct sched_tracer *tracer, enum sched_event event, const struct sched_node *node)
{
	char text[2] = { "+-()"[event] };

	(void)tracer;
	EQ(!node, event == SCHED_EVENT_DONE);
	if (event == SCHED_EVENT_ARM || event == SCHED_EVENT_CANCEL)
		YES(sched_node_pending(node));
	if (node)
		text[1] = letter_of(node);
	sink_write(&heard, text, node ? 2 : 1);
}

struct sched_tracer *watch_tracer(void)
{
	static struct sched_tracer tracer = { hear };

	heard = (struct sink){ .size = 0 };
	return &tracer;
}

void watch_world(void)
{
	OK(sched_queue_set_tracer(QUEUE, watch_tracer()));
	OK(sched_loop_set_tracer(LOOP, watch_tracer()));
}

void watch_expect(const char *where, const char *text)
{
	expect_string(where, heard.bytes, text);
	heard = (struct sink){ .size = 0 };
}
