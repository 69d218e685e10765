/* The plain C that stands in for GNU C's built-in functions.  This suite uses private headers. */
#include "harness.h"

#undef SCHED_GNU_
#include "record/codec.h"

TEST(the_lowest_bit_is_found_in_every_place)
{
	for (unsigned place = 0; place < 64; place++) {
		EQ(lowest_bit(UINT64_C(1) << place), place);
		EQ(lowest_bit(UINT64_MAX << place), place);
	}
}

TEST(a_field_of_any_size_is_little_endian)
{
	static const uint8_t all[] = { 0x81, 0x82, 0x83, 0x84, 0x85, 0x86, 0x87, 0x88 };
	const uint64_t value = UINT64_C(0x8887868584838281);

	for (int size = 1; size <= 8; size++) {
		uint8_t bytes[9] = { 0 }, *out = bytes;
		const uint8_t *in = all;

		put_exactly(&out, value, size);
		EQ_PTR(out, bytes + size);
		EQ_MEM(bytes, all, (size_t)size);
		EQ(bytes[size], 0);
		out = bytes;
		put(&out, value, size); /* which may write beyond the field */
		EQ_PTR(out, bytes + size);
		EQ_MEM(bytes, all, (size_t)size);
		EQ(take(&in, size), value & UINT64_MAX >> (64 - 8 * size));
		EQ_PTR(in, all + size);
	}
}
