/* Runs every test, or the one that is named. */
#include "harness.hpp"

#include <cstring>

static test *tests;
long allocations, releases;
bool out_of_memory;

test::test(const char *title, void (*body)()) noexcept : name(title), run(body), next(tests)
{
	tests = this;
}

void failed(const char *file, int line, const char *claim)
{
	std::fprintf(stderr, "%s:%d: not so: %s\n", file, line, claim);
	std::abort();
}

GAMESCHED_NOINLINE_ void *operator new(std::size_t size)
{
	void *memory = std::malloc(size ? size : 1);

	CHECK(memory);
	allocations++;
	return memory;
}

GAMESCHED_NOINLINE_ void operator delete(void *memory) noexcept
{
	releases += memory != nullptr;
	std::free(memory);
}

GAMESCHED_NOINLINE_ void operator delete(void *memory, std::size_t) noexcept
{
	releases += memory != nullptr;
	std::free(memory);
}

GAMESCHED_NOINLINE_ void *operator new[](std::size_t size, const std::nothrow_t &) noexcept
{
	return out_of_memory ? nullptr : operator new(size);
}

GAMESCHED_NOINLINE_ void *operator new[](std::size_t size)
{
	return operator new(size);
}

GAMESCHED_NOINLINE_ void operator delete[](void *memory) noexcept
{
	releases += memory != nullptr;
	std::free(memory);
}

GAMESCHED_NOINLINE_ void operator delete[](void *memory, std::size_t) noexcept
{
	releases += memory != nullptr;
	std::free(memory);
}

/* A test of what must abort, or of what a memory checker must report, runs only by name. */
static bool wanted(const char *name, const char *asked)
{
	return asked ? !std::strcmp(name, asked) : std::strncmp(name, "alone_", 6) != 0;
}

int main(int, char **argv)
{
	int passed = 0;

	for (const test *each = tests; each; each = each->next) {
		if (wanted(each->name, argv[1])) {
			each->run();
			passed++;
		}
	}
	std::printf("%d tests pass\n", passed);
	return !passed;
}
