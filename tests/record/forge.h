/* The bytes of an object's record, by gamesched-records(5) and with no help from the library. */
#ifndef TESTS_FORGE_H
#define TESTS_FORGE_H

#include "../harness/seal.h"

enum { HEAD_LENGTH = 6, HEAD_SUM = 10, HEAD_SIZE = 22, ROWS_AT = HEAD_SIZE + 4 };
enum { ROW_SIZE = 9, PADDING = 7 };
/* The sizes of entries in version 2. */
enum { OWNER_ENTRY = 4, CLOCK_ENTRY = 66, NODE_ENTRY = 71 };
enum ref { REF_NONE, REF_GAME, REF_REAL, REF_PART, REF_OUTSIDE, REF_QUEUE };

static inline uint64_t forge_get(const uint8_t *at, size_t size)
{
	uint64_t value = 0;

	while (size--)
		value = value << 8 | at[size];
	return value;
}

static inline void forge_put(uint8_t *at, size_t size, uint64_t value)
{
	for (; size--; value >>= 8)
		*at++ = (uint8_t)value;
}

static inline uint64_t forge_take_in(uint64_t sum, uint64_t word)
{
	const uint64_t k = UINT64_C(0x9e3779b97f4a7c15);

	return (sum << 23 | sum >> 41) * 5 + word * k;
}

/* Makes the length, the sum and the head's checksum right for a record of that size. */
static inline void forge_seal(uint8_t *record, size_t size)
{
	uint64_t sum = size - HEAD_SIZE;
	size_t at = HEAD_SIZE;

	forge_put(record + HEAD_LENGTH, 4, sum);
	if (record[3] >= 3) {
		uint64_t sums[4] = { sum };

		for (; size - at >= 32; at += 32)
			for (size_t i = 0; i < 4; i++)
				sums[i] = forge_take_in(sums[i], forge_get(record + at + 8 * i, 8));
		sum = forge_take_in(forge_take_in(forge_take_in(sums[0], sums[1]), sums[2]),
				    sums[3]);
	}
	for (; size - at >= 8; at += 8)
		sum = forge_take_in(sum, forge_get(record + at, 8));
	forge_put(record + HEAD_SUM, 8, forge_take_in(sum, forge_get(record + at, size - at)));
	seal(record, HEAD_SIZE);
}

#endif
