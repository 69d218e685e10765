// An actor whose destructor cancels its owner: however it dies, no timer outlives it.
#include <cstdio>
#include <cstdlib>
#include <gamesched.h>
#include <memory>

namespace
{

// sched_container_of() uses offsetof(), so the class keeps to standard layout: no virtual
// functions, and all data equally private.  No exception may leave a callback.
class Actor
{
public:
	Actor(sched_loop &loop, const char *name, int &attacks) : name_(name), attacks_(&attacks)
	{
		sched_owner_init(&owner_, nullptr);
		sched_node_init(&attack_, [](sched_node *node) noexcept {
			sched_container_of(node, Actor, attack_)->attack();
		});
		sched_node_init(&wake_, [](sched_node *node) noexcept {
			sched_node_resume(&sched_container_of(node, Actor, wake_)->attack_);
		});
		sched_node_set_owner(&attack_, &owner_);
		sched_node_every(&attack_, &loop.game.update, SCHED_SECOND, SCHED_SECOND);
	}

	~Actor()
	{
		std::printf("%s is gone, timers cancelled: %zu\n", name_,
			    sched_owner_cancel(&owner_));
	}

	// The queue points at the nodes, so the actor stays where it is.
	Actor(const Actor &) = delete;
	Actor &operator=(const Actor &) = delete;

	void sleep(sched_loop &loop, sched_time duration)
	{
		sched_node_pause(&attack_);
		sched_owner_after(&owner_, &wake_, &loop.game.update, duration);
	}

private:
	void attack()
	{
		const sched_time now = sched_queue_now(sched_node_queue(&attack_));

		std::printf("%.1f s: %s attacks\n", sched_time_to_seconds(now), name_);
		++*attacks_;
	}

	const char *name_;
	int *attacks_;
	sched_owner owner_;
	sched_node attack_, wake_;
};

void play(sched_loop &loop, int frames)
{
	while (frames--)
		sched_loop_frame(&loop, SCHED_SECOND / 60);
}

} // namespace

int main()
{
	sched_loop loop;
	int attacks = 0;

	sched_loop_init(&loop);
	{
		Actor knight(loop, "knight", attacks);
		auto goblin = std::make_unique<Actor>(loop, "goblin", attacks);

		play(loop, 90);
		knight.sleep(loop, SCHED_SECOND / 2);
		goblin->sleep(loop, SCHED_SECOND);
		goblin.reset();
		play(loop, 90);
	}
	play(loop, 120);

	return attacks == 3 && sched_loop_count(&loop) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
