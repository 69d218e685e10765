/* The header and checksum that every record has. */
#include "record/codec.h"

/* The CRC-32 of zlib and PNG.  It is linear, so eight values give the table for a whole byte. */
#define BIT(byte, bit, crc) ((byte) >> (bit)&1 ? UINT32_C(crc) : 0)
#define ROW1(b)                                                                                    \
	(BIT(b, 0, 0x77073096) ^ BIT(b, 1, 0xee0e612c) ^ BIT(b, 2, 0x076dc419) ^                   \
	 BIT(b, 3, 0x0edb8832) ^ BIT(b, 4, 0x1db71064) ^ BIT(b, 5, 0x3b6e20c8) ^                   \
	 BIT(b, 6, 0x76dc4190) ^ BIT(b, 7, 0xedb88320))
#define ROW4(b)	 ROW1(b), ROW1((b) + 1), ROW1((b) + 2), ROW1((b) + 3)
#define ROW16(b) ROW4(b), ROW4((b) + 4), ROW4((b) + 8), ROW4((b) + 12)
#define ROW64(b) ROW16(b), ROW16((b) + 16), ROW16((b) + 32), ROW16((b) + 48)

static uint32_t checksum(const uint8_t *bytes, size_t size)
{
	static const uint32_t table[256] = { ROW64(0), ROW64(64), ROW64(128), ROW64(192) };
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < size; i++)
		crc = table[(crc ^ bytes[i]) & 0xff] ^ crc >> 8;
	return ~crc;
}

int sched__record_write(struct kind kind, const uint8_t *fields, void *buf, size_t size)
{
	const uint8_t length = kind.size[NEWEST_VERSION - 1];
	/* The last keeps a damaged size from passing for a short record. */
	const uint8_t header[] = { 'G', 'S', kind.letter, NEWEST_VERSION, length, length ^ 0xffU };
	size_t covered = length - (size_t)CHECKSUM_SIZE;
	uint8_t *bytes = buf;
	uint32_t sum;

	if (!buf || size < length)
		return buf ? -ENOBUFS : length;
	for (size_t i = 0; i < covered; i++)
		bytes[i] = i < HEADER_SIZE ? header[i] : fields[i - HEADER_SIZE];
	sum = checksum(bytes, covered);
	bytes += covered;
	put_exactly(&bytes, sum, CHECKSUM_SIZE);
	return length;
}

int sched__record_open(struct kind kind, const void *buf, size_t size, const uint8_t **at)
{
	const uint8_t *bytes = buf, *sum;
	size_t length;

	if (size < HEADER_SIZE)
		return -EMSGSIZE;
	length = bytes[4];
	if (bytes[0] != 'G' || bytes[1] != 'S' || (bytes[4] ^ bytes[5]) != 0xff ||
	    length < HEADER_SIZE + CHECKSUM_SIZE)
		return -EBADMSG;
	if (size < length)
		return -EMSGSIZE;
	sum = bytes + length - CHECKSUM_SIZE;
	if (take(&sum, CHECKSUM_SIZE) != checksum(bytes, length - CHECKSUM_SIZE))
		return -EBADMSG;
	if (bytes[2] != kind.letter)
		return -ENOMSG;
	if (bytes[3] > NEWEST_VERSION)
		return -ENOTSUP;
	if (!bytes[3] || length != kind.size[bytes[3] - 1])
		return -EDOM;
	*at = bytes + HEADER_SIZE;
	return bytes[3];
}
