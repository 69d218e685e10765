/* A script, in C or C++, into which the command line puts one more statement. */
#include <gamesched.h>

#ifndef STATEMENT
#define STATEMENT
#endif
#ifndef STEP
#define STEP int
#endif

enum mood { CALM, ANGRY };

struct boss {
	struct sched_node script;
	STEP step;
	int shot, health, cast_step;
	char letter;
	enum mood mood;
};

void fight(struct sched_node *node);
void cast(struct boss *boss);
int roll(void);
void shoot(int shot);

void fight(struct sched_node *node)
{
	struct boss *boss = sched_container_of(node, struct boss, script);

	SCHED_SCRIPT(node, boss->step) {
		for (boss->shot = 0; boss->shot < 3; boss->shot++)
			SCHED_WAIT(1, 500 * SCHED_MS);
		SCHED_WAIT_TICKS(2, 10);
		SCHED_WAIT_UNTIL(3, boss->health < 50);
		SCHED_CALL(10, boss->cast_step, cast(boss));
		STATEMENT;
		boss->mood = ANGRY;
	}
}
