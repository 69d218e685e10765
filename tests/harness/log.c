#include "log.h"

#include <stdlib.h>

static char letters_run[256];
static size_t logged;
static uint64_t trail;

static int by_letter(const void *left, const void *right)
{
	return *(const char *)left - *(const char *)right;
}

void log_sort(void)
{
	qsort(letters_run, logged, 1, by_letter);
}

void log_expect(const char *where, const char *letters)
{
	letters_run[logged] = '\0';
	expect_string(where, letters_run, letters);
	log_forget();
}

void log_forget(void)
{
	logged = 0;
}

void log_letter(char letter)
{
	if (logged < sizeof(letters_run) - 1)
		letters_run[logged++] = letter;
}

void log_note(struct sched_node *node)
{
	char letter = *sched_node_name(node);

	log_letter(letter);
	log_add_to_trail(letter);
	log_add_to_trail(sched_queue_now(sched_node_queue(node)));
	log_add_to_trail(sched_node_late(node));
	log_add_to_trail((int64_t)sched_node_missed(node));
}

void log_nodes(struct sched_node *nodes, const char *letters)
{
	for (size_t i = 0; letters[i]; i++) {
		sched_node_init(&nodes[i], log_note);
		sched_node_set_name(&nodes[i], &letters[i]);
	}
	log_forget();
}

void log_add_to_trail(int64_t value)
{
	trail = (trail ^ trail >> 31) * 1000003 + (uint64_t)value;
}

uint64_t log_take_trail(void)
{
	uint64_t taken = trail;

	trail = 0;
	return taken;
}
