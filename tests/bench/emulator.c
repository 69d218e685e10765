/* A dozen events that count cycles, with time jumping from each end to the next. */
#include "bench.h"

#include <gamesched.h>
#include <stdio.h>

enum { EVENTS = 12, JUMPS = 200000 };
enum { LIST, QUEUE, CALENDAR, WAYS };

/* A handheld at 17 MHz: video, sound, timers, transfers and the serial port. */
static const struct {
	uint32_t cycles, jitter;
} kinds[EVENTS] = {
	{ 1232, 0 }, { 1232, 0 },  { 280896, 0 }, { 512, 0 },	{ 32768, 0 },  { 1024, 0 },
	{ 761, 0 },  { 16384, 0 }, { 200, 2000 }, { 64, 8000 }, { 4096, 512 }, { 70000, 70000 },
};

struct event {
	struct event *next;
	sched_time end;
	void (*fn)(struct event *event);
};

static struct machine {
	struct sched_queue queue;
	struct sched_node nodes[EVENTS];
	struct event events[EVENTS], *first;
	sched_time now;
	uint64_t random, order, runs;
} machines[WAYS], *machine;

static inline sched_time emulate(ptrdiff_t kind)
{
	machine->runs++;
	machine->order = fold(machine->order, (uint64_t)(kind + machine->now));
	return kinds[kind].cycles + random_below(&machine->random, kinds[kind].jitter);
}

static void on_node(struct sched_node *node)
{
	sched_node_after(node, &machine->queue, emulate(node - machine->nodes));
}

static void on_event(struct event *event)
{
	struct event **link = &machine->first;

	event->end = machine->now + emulate(event - machine->events);
	while (*link && (*link)->end <= event->end)
		link = &(*link)->next;
	event->next = *link;
	*link = event;
}

static void jump_on_list(void)
{
	machine->now = machine->first->end;
	for (struct event *event; (event = machine->first)->end <= machine->now;) {
		machine->first = event->next;
		event->fn(event);
	}
}

static void jump_on_queue(void)
{
	machine->now = sched_queue_next(&machine->queue);
	sched_queue_tick(&machine->queue, machine->now);
}

static void power_on(int way)
{
	static struct sched_calendar calendar;

	machine = &machines[way];
	sched_queue_init(&machine->queue, 0);
	if (way == CALENDAR && sched_queue_set_calendar(&machine->queue, &calendar))
		die("the calendar was refused");
	for (int i = 0; i < EVENTS; i++) {
		machine->events[i].fn = on_event;
		sched_node_init(&machine->nodes[i], on_node);
		if (way == LIST)
			on_event(&machine->events[i]);
		else
			on_node(&machine->nodes[i]);
	}
}

static double time_events(int way)
{
	uint64_t before = machines[way].runs;
	double start = cpu_ns();

	machine = &machines[way];
	for (long i = 0; i < JUMPS * options.longer; i++)
		if (way == LIST)
			jump_on_list();
		else
			jump_on_queue();
	return (cpu_ns() - start) / (double)(machine->runs - before);
}

void bench_emulator(void)
{
	static const char *const names[WAYS] = { "a sorted list", "a queue",
						 "a queue with a calendar" };
	double rounds[WAYS][ROUNDS], ns[WAYS];

	for (int way = 0; way < WAYS; way++)
		power_on(way);
	for (int round = 0; round < ROUNDS; round++)
		for (int way = 0; way < WAYS; way++)
			rounds[way][round] = time_events(way);
	printf("\nan emulator's %d events, ns for each that runs\n", EVENTS);
	for (int way = 0; way < WAYS; way++) {
		if (machines[way].order != machines[LIST].order)
			die("the emulators ran different events");
		ns[way] = lower_quartile(rounds[way], ROUNDS);
		printf("%-24s %6.1f  %.2fx the list's speed\n", names[way], ns[way],
		       ns[LIST] / ns[way]);
		sched_queue_clear(&machines[way].queue);
	}
}
