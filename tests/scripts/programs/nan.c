/* Gives NaN to each call that takes a double.  It prints those that do not refuse it. */
#include <errno.h>
#include <gamesched.h>
#include <stdio.h>
#include <string.h>

static struct sched_loop loop = SCHED_LOOP_INIT(loop);
static int failures;

#define EXPECT(condition) expect(condition, #condition)

static void expect(bool holds, const char *condition)
{
	if (holds)
		return;
	printf("not so: %s\n", condition);
	failures++;
}

static void must_not_run(struct sched_node *node)
{
	EXPECT(!node);
}

/* From its bits, since this compiler has been told that there is no NaN. */
static void refuse(uint64_t bits)
{
	struct sched_node node = SCHED_NODE_INIT(must_not_run);
	double nan;

	memcpy(&nan, &bits, sizeof(nan));
	EXPECT(sched_time_from_seconds(nan) == SCHED_BAD_TIME);
	EXPECT(sched_node_after(&node, &loop.game.update, sched_time_from_seconds(nan)) == -EINVAL);
	EXPECT(sched_schedule(&loop, &node, nan) == -EINVAL);
	EXPECT(sched_schedule_fixed(&loop, &node, nan) == -EINVAL);
	EXPECT(!sched_node_pending(&node));
	EXPECT(sched_clock_set_scale(&loop.game, nan) == -EINVAL);

	EXPECT(sched_schedule(&loop, &node, 1.5) >= 0);
	EXPECT(sched_node_stretch(&node, nan) == -EINVAL);
	EXPECT(sched_node_remaining(&node) == 1500 * SCHED_MS);
	sched_node_cancel(&node);
}

int main(void)
{
	static const volatile uint64_t nans[] = { UINT64_C(0x7ff8000000000000),
						  UINT64_C(0xfff8000000000000),
						  UINT64_C(0x7ff0000000000001), UINT64_MAX };

	for (size_t i = 0; i < sizeof(nans) / sizeof(nans[0]); i++)
		refuse(nans[i]);
	return failures != 0;
}
