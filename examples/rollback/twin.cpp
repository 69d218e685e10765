/* A C++ game that rolls back puts the same C structs in its flat struct, and makes the same calls.
 */
#include "game.c" // NOLINT(bugprone-suspicious-include)

#include <type_traits>

static_assert(std::is_trivially_copyable<game>::value, "memcpy() must be able to copy a game");
