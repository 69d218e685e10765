/* The envelope of a record, and its little-endian fields.  gamesched-records(5) has the bytes. */
#ifndef SCHED_CODEC_H
#define SCHED_CODEC_H

#include "order/slot.h"

#include <gamesched/record.h>

enum { HEADER_SIZE = 6, CHECKSUM_SIZE = 4 };

enum { NEWEST_VERSION = 4 };

/*
 * Each kind has one size in each version, or 0, so a record is known to fit before a byte of it is
 * written or used.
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

/* Numbers are moved as whole words, so a buffer needs so many bytes to spare after the last. */
enum { PADDING = 7 };

static HOT_INLINE void put_exactly(uint8_t **at, uint64_t value, int bytes)
{
#ifdef COPIES_WHOLE_NUMBERS
	copy_little_endian(*at, &value, bytes);
#else
	for (int i = 0; i < bytes; i++)
		(*at)[i] = (uint8_t)(value >> 8 * i);
#endif
	*at += bytes;
}

static HOT_INLINE void put(uint8_t **at, uint64_t value, int bytes)
{
	put_exactly(at, value, 8);
	*at -= 8 - bytes;
}

static HOT_INLINE uint64_t all_ones(int bytes)
{
	return UINT64_MAX >> (64 - 8 * bytes);
}

static HOT_INLINE uint64_t take(const uint8_t **at, int bytes)
{
	uint64_t value = 0;

#ifdef COPIES_WHOLE_NUMBERS
	copy_little_endian(&value, *at, bytes);
#else
	for (int i = 0; i < bytes; i++)
		value |= (uint64_t)(*at)[i] << 8 * i;
#endif
	*at += bytes;
	return value;
}

static HOT_INLINE uint64_t take_padded(const uint8_t **at, int bytes)
{
	uint64_t value = take(at, 8);

	*at -= 8 - bytes;
	return value & all_ones(bytes);
}

/* A size that a 64-bit machine saved is as good as none on a smaller one. */
static inline size_t as_size(uint64_t size)
{
	return size == (size_t)size ? (size_t)size : SIZE_MAX;
}

/* No run lasts this long, and a counter that starts below it cannot wrap. */
static inline bool is_sound_seq(uint64_t seq)
{
	return seq < SEQ_LIMIT / 2;
}

/* Writes a record of the newest version around its fields.  Returns its size, or an error. */
int sched__record_write(struct kind kind, const uint8_t *fields, void *buf, size_t size);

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
