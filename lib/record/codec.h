/* The envelope of a record, and its little-endian fields.  gamesched-records(5) has the bytes. */
#ifndef SCHED_CODEC_H
#define SCHED_CODEC_H

#include "order/slot.h"

#include <gamesched/record.h>

enum { HEADER_SIZE = 6, CHECKSUM_SIZE = 4 };

enum { NEWEST_VERSION = 3 };

/*
 * Each kind has one size in each version, or 0, so a record is known to fit before a byte of it is
 * written or used.  A record is written in the oldest version that can hold it.
 */
struct kind {
	uint8_t letter, size[NEWEST_VERSION];
};

#if defined(SCHED_GNU_) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define COPIES_WHOLE_NUMBERS

static HOT_INLINE void copy_little_endian(void *to, const void *from, int bytes)
{
	/* UBSan adds a path on which a pointer is null, and GCC would then warn of that path. */
	(void)((to && from) || (__builtin_unreachable(), 0));
	__builtin_memcpy(to, from, (size_t)bytes);
}
#endif

static HOT_INLINE void put(uint8_t **at, uint64_t value, int bytes)
{
	uint8_t *out = *at;

#ifdef COPIES_WHOLE_NUMBERS
	copy_little_endian(out, &value, bytes);
#else
	for (int i = 0; i < bytes; i++)
		out[i] = (uint8_t)(value >> 8 * i);
#endif
	*at = out + bytes;
}

static HOT_INLINE uint64_t take(const uint8_t **at, int bytes)
{
	uint64_t value = 0;

#ifdef COPIES_WHOLE_NUMBERS
	/* In two loads of their own, since an odd size would go through the stack. */
	int low = bytes >= 8 ? 8 : bytes >= 4 ? 4 : bytes >= 2 ? 2 : 1;
	uint64_t rest = 0;

	copy_little_endian(&value, *at, low);
	copy_little_endian(&rest, *at + low, bytes - low);
	value |= rest << 8 * (low % 8);
#else
	for (int i = 0; i < bytes; i++)
		value |= (uint64_t)(*at)[i] << 8 * i;
#endif
	*at += bytes;
	return value;
}

/* A short number takes so many bytes if it can.  If not, they are all ones, and eight follow. */
static HOT_INLINE uint64_t all_ones(int bytes)
{
	return UINT64_MAX >> (64 - 8 * bytes);
}

static HOT_INLINE void put_short(uint8_t **at, uint64_t value, int bytes)
{
	if (bytes == 8 || likely(value < all_ones(bytes))) {
		put(at, value, bytes);
		return;
	}
	put(at, all_ones(bytes), bytes);
	put(at, value, 8);
}

static HOT_INLINE uint64_t take_short(const uint8_t **at, int bytes)
{
	uint64_t value = take(at, bytes);

	return bytes == 8 || likely(value < all_ones(bytes)) ? value : take(at, 8);
}

static inline int short_size(const uint8_t *at, int bytes)
{
	return take(&at, bytes) < all_ones(bytes) ? bytes : bytes + 8;
}

static inline void put_time(uint8_t **at, int64_t t)
{
	put(at, (uint64_t)t, 8);
}

static inline int64_t take_time(const uint8_t **at)
{
	return (int64_t)take(at, 8);
}

/* A size that a 64-bit machine saved is as good as none on a smaller one. */
static inline size_t take_size(const uint8_t **at)
{
	uint64_t size = take(at, 8);

	return size == (size_t)size ? (size_t)size : SIZE_MAX;
}

/* No run lasts this long, and a counter that starts below it cannot wrap. */
static inline bool is_sound_seq(uint64_t seq)
{
	return seq < SEQ_LIMIT / 2;
}

/* Writes the header and sets *at to the first field, or returns an error. */
int sched__record_begin(struct kind kind, int version, void *buf, size_t size, uint8_t **at);

/* Adds the checksum, and returns the size of the record. */
int sched__record_end(void *buf);

static inline int record_size(const void *buf)
{
	return ((const uint8_t *)buf)[4];
}

/* The letter that a record claims, before it is verified, or 0. */
static inline int record_kind(const void *buf, size_t size)
{
	return size < HEADER_SIZE ? 0 : ((const uint8_t *)buf)[2];
}

/* Verifies the envelope and sets *at to the first field.  Returns the version, or an error. */
int sched__record_open(struct kind kind, const void *buf, size_t size, const uint8_t **at);

#endif
