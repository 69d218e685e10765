/* The checksum of a record, worked out bit by bit and not by the library's table. */
#ifndef TESTS_SEAL_H
#define TESTS_SEAL_H

#include <stddef.h>
#include <stdint.h>

enum { CHECKSUM = 4 };

/* Makes the last bytes of a record right for those before them. */
static inline void seal(uint8_t *record, size_t size)
{
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < size - CHECKSUM; i++) {
		crc ^= record[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	for (size_t i = 0; i < CHECKSUM; i++)
		record[size - CHECKSUM + i] = (uint8_t)(~crc >> 8 * i);
}

#endif
