#include "base/crc32.h"

uint32_t crc32_of(const uint8_t *bytes, size_t size)
{
    uint32_t table[UINT8_MAX + 1];
    for (uint32_t i = 0; i <= UINT8_MAX; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320U : 0);
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    return ~crc;
}
