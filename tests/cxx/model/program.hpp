/* Random programs of tasks, and the log that running one leaves. */
#ifndef TESTS_CXX_MODEL_PROGRAM_HPP
#define TESTS_CXX_MODEL_PROGRAM_HPP

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

/* The first slots hold a task, and the others a task_of.  Time is in units of 10 ms. */
constexpr int plain_slots = 3, slots = 5, events = 3, owners = 3, clocks = 2, flags = 2;
constexpr int scripts = 10, most_tasks = 80;

/*
 * What a task can await: a timed Wait, ticKs, Until, an Event, a Temporary, Named or Local task,
 * and a temporary (P) or named (V) task_of.  A race is in round brackets, and a join in square
 * ones.
 */
constexpr std::string_view shapes[] = { "w",	 "k",	  "u",	   "e",		  "t",
					"n",	 "p",	  "v",	   "(te)",	  "(wen)",
					"(ttv)", "[tpk]", "[new]", "((te)[wu]p)", "[(ekt)(nt)]",
					"l",	 "(le)" };

/* An exception is logged as a number: that of its task, an error, or this for several. */
inline int number_of_failures(const std::vector<int> &all)
{
	unsigned hash = 0;

	for (int each : all)
		hash = hash * 101 + unsigned(each);
	return int(1000000 + hash % 1000000);
}

// clang-format off
enum class op {
	await, raise,							/* only in tasks */
	start, spawn, bind, detach, cancel, drop, ask, move_task,
	fire, move_event, kill_event, flip,
	pause, resume, cancel_owner, kill_owner, move_owner, after, move_clock, kill_clock,
	nothing,
	stop_clock, start_clock, frame					/* only outside */
};
// clang-format on

/* A step uses the fields that it needs. */
struct operands {
	int slot, script, event, owner, clock, flag, count;

	int plain_slot() const
	{
		return slot % plain_slots;
	}
	int value_slot() const
	{
		return plain_slots + slot % (slots - plain_slots);
	}
};

struct step : operands {
	op what = op::nothing;
	bool catches;
	int shape;
	std::array<operands, 5> leaves;
};

/* `last` is done by the destructor of the task's local.  It is also the callback of an after(). */
struct script {
	std::vector<step> steps;
	step last = {};
};

class program
{
public:
	explicit program(unsigned seed) : random_(seed)
	{
		/* Each seed leaves out some steps and shapes, so that the rest meet more often. */
		for (int i = int(op::start); i < int(op::nothing); i++)
			actions_.insert(actions_.end(), size_t(pick(2)), op(i));
		actions_.insert(actions_.end(), { op::fire, op::fire, op::fire, op::cancel_owner,
						  op::pause, op::resume, op::resume });
		for (int i = 0; i < 6; i++)
			shapes_.push_back(pick(int(std::size(shapes))));
		events_ = 1 + pick(events);
		owners_ = 1 + pick(owners);

		int throws = pick(3), destructors = pick(4), longest_frame = 1 + pick(3);

		/* A script starts only those before it, and the first few start none. */
		for (known_ = 1; known_ < scripts; known_++) {
			script &each = tasks[known_];

			for (int n = 1 + pick(6); n--;)
				each.steps.push_back(make(pick(5) < 3 ? op::await : action()));
			if (pick(5) < throws)
				each.steps.push_back(make(op::raise));
			each.last = make(pick(5) >= destructors ? op::nothing
					 : pick(3)		? action()
								: op::fire);
		}
		for (int i = 0; i < 50; i++) {
			int kind = pick(20);

			outside.push_back(
				make(i < slots || kind < 2 ? op::start
				     : kind < 4		   ? op::spawn
				     : kind < 9		   ? op::frame
				     : kind < 10 ? (!pick(3) ? op::stop_clock : op::start_clock)
				     : kind < 12 ? op::bind
						 : action()));
			if (i < slots)
				outside.back().slot = i;
			if (outside.back().what == op::frame)
				outside.back().count = 1 + pick(longest_frame);
		}
		/* End everything. */
		for (int i = 0; i < slots + owners; i++) {
			ending.push_back(make(i < slots ? op::drop : op::kill_owner));
			ending.back().slot = i;
			ending.back().owner = i - slots;
		}
		ending.push_back(make(op::frame));
	}

	/* Script 0 is empty, and is what runs once there have been too many tasks. */
	const script &of(int id, int wanted) const
	{
		return tasks[id < most_tasks ? wanted : 0];
	}

	script tasks[scripts];
	std::vector<step> outside, ending;

private:
	int pick(int count)
	{
		random_ = random_ * 6364136223846793005U + 1442695040888963407U;
		return int((random_ >> 33) % unsigned(count));
	}
	template <typename T> T one_of(const std::vector<T> &all)
	{
		return all[size_t(pick(int(all.size())))];
	}
	op action()
	{
		return one_of(actions_);
	}
	operands some()
	{
		return { pick(slots),	known_ > 1 && pick(10) ? 1 + pick(known_ - 1) : 0,
			 pick(events_), pick(owners_),
			 pick(clocks),	pick(flags),
			 pick(4) };
	}
	step make(op what)
	{
		return { some(),
			 what,
			 pick(2) == 0,
			 known_ < 4 || !pick(4) ? std::min(pick(5), 3) : one_of(shapes_),
			 { some(), some(), some(), some(), some() } };
	}

	uint64_t random_;
	std::vector<op> actions_;
	std::vector<int> shapes_;
	int events_, owners_, known_;
};

/* Tasks are numbered from 1 as they start.  `who` is 0 outside them. */
struct entry {
	std::string_view what;
	int who, value;
	std::array<int, clocks> time;

	bool operator==(const entry &) const = default;
};

#endif
