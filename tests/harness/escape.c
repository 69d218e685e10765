#include "escape.h"

#include "probe.h"

jmp_buf escape_handler;

void escape(struct sched_node *node)
{
	(void)node;
	longjmp(escape_handler, 1);
}

void escape_once(struct sched_node *node)
{
	probe_calls(node, NULL);
	escape(node);
}
