/* Steps that leave the library by longjmp(), and those that recover. */
#include "driver.h"

void fail(bool to_the_top)
{
	struct attempt *attempt;

	do {
		attempt = w.call;
		w.left |= 1U << attempt->target;
		w.call = attempt->outer;
	} while (w.call && (to_the_top || !attempt->catches));
	longjmp(attempt->handler, 1);
}

void recover(int target)
{
	w.left &= ~(1U << target);
	if (target == ALONE)
		SAME(sched_loop_recover(w.loop), 0);
	else
		SAME(sched_queue_recover(w.alone[target]), 0);
	m_recover(&m.queue[target]);
}

void recover_all(void)
{
	for (int target = 0; target <= ALONE; target++)
		recover(target);
}

/* At the top, recovery is sometimes left to a later step. */
void caught(const struct step *s)
{
	if (w.save) {
		load_world();
		return;
	}
	tally.caught_inside += w.call != NULL;
	for (int target = 0; target <= ALONE && (w.call || s->other % 9 != 8); target++)
		if (w.left & 1U << target)
			recover(target);
}

/* A callback has recovered its own loop or queue, and has yet to return to the pass. */
bool in_recovered_pass(void)
{
	for (const struct attempt *attempt = w.call; attempt; attempt = attempt->outer)
		if (attempt->model.pass && !attempt->model.pass->runner->busy)
			return true;
	return false;
}

void do_fail(const struct step *s)
{
	if (!w.call) {
		do_recover(s);
		return;
	}
	tally.applied[s->op][true]++;
	fail(false);
}

void do_owner_fails(const struct step *s)
{
	M_OWNER(s)->fails = M_OWNER(s) != m.owner;
	do_ask_owner(s);
}

void do_recover(const struct step *s)
{
	if (M_QUEUE(s)->clock)
		SAME(sched_queue_recover(QUEUE(s)), -EINVAL);
	recover(target_of(M_QUEUE(s)));
}
