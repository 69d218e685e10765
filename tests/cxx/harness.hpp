/* Check forks and jumps, which suits neither destructors nor a build without exceptions. */
#ifndef TESTS_CXX_HARNESS_HPP
#define TESTS_CXX_HARNESS_HPP

#include <gamesched.hpp>

using namespace std::chrono_literals;
namespace gs = gamesched;

struct test {
	test(const char *title, void (*body)()) noexcept;

	const char *name;
	void (*run)();
	test *next;
};

[[noreturn]] void failed(const char *file, int line, const char *claim);

/* Calls of operator new so far. */
extern long allocations, releases;
/* While it is set, the new that does not throw gives null. */
extern bool out_of_memory;

#define TEST(name)                                                                                 \
	static void name();                                                                        \
	static test name##_entry(#name, name);                                                     \
	static void name()

#define CHECK(...) ((__VA_ARGS__) ? void() : failed(__FILE__, __LINE__, #__VA_ARGS__))

/* Counts its own living instances, moved-from ones aside. */
class token
{
public:
	explicit token(int &living) noexcept : living_(&living)
	{
		living++;
	}
	token(token &&from) noexcept : living_(std::exchange(from.living_, nullptr))
	{
	}
	~token()
	{
		if (living_)
			--*living_;
	}

	int living() const noexcept
	{
		return *living_;
	}

private:
	int *living_;
};

inline void play(gs::loop &loop, int frames, gs::any_duration each = 100ms)
{
	while (frames--)
		loop.frame(each);
}

#ifdef __cpp_exceptions
/* What a call throws: an int, a gamesched::error's negative errno value, or 0 for nothing. */
template <typename Call> int thrown_by(Call call)
{
	try {
		call();
	} catch (const gs::error &error) {
		return -error.code().value();
	} catch (int number) {
		return number;
	}
	return 0;
}
#endif

#endif
