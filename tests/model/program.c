/* Programs as text. */
#include "program.h"

#include <inttypes.h>
#include <string.h>

static const char *const places[PLACES] = { "top", "inside", "last", "habit" };

int op_named(const char *name)
{
	for (int i = 0; i < op_count; i++)
		if (!strcmp(ops[i].name, name))
			return i;
	return -1;
}

void program_print(const struct program *program, FILE *file)
{
	fprintf(file, "nodes %d clocks %d watchful %d\n", program->nodes, program->clocks,
		program->watchful);
	for (const struct step *s = program->step; s < program->step + program->length; s++)
		fprintf(file, "%-6s %-14s node %d queue %d other %d x %" PRId64 " y %" PRId64 "\n",
			places[s->place], ops[s->op].name, s->node, s->queue, s->other, s->x, s->y);
}

static bool read_step(const struct program *program, struct step *s, const char *line)
{
	char place[8], name[32];

	if (sscanf(line, "%7s %31s node %d queue %d other %d x %" SCNd64 " y %" SCNd64, place, name,
		   &s->node, &s->queue, &s->other, &s->x, &s->y) != 7)
		return false;
	for (s->place = TOP; s->place < PLACES && strcmp(places[s->place], place) != 0;)
		s->place++;
	s->op = op_named(name);
	return s->place < PLACES && s->op >= 0 && s->node >= SELF && s->node < program->nodes &&
	       s->queue >= SELF && s->queue < ALONE + 2 * program->clocks && s->other >= 0;
}

bool program_read(struct program *program, FILE *file)
{
	char line[200];
	int watchful;

	if (fscanf(file, " nodes %d clocks %d watchful %d ", &program->nodes, &program->clocks,
		   &watchful) != 3)
		return false;
	if (program->nodes < 1 || program->nodes > MAX_NODES || program->clocks < ROOTS ||
	    program->clocks > MAX_CLOCKS)
		return false;
	program->watchful = watchful;
	for (program->length = 0; fgets(line, sizeof(line), file); program->length++)
		if (program->length == MAX_STEPS ||
		    !read_step(program, &program->step[program->length], line))
			return false;
	return true;
}
