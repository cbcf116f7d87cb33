/* crc32.h: the checksum of gzip and of .gnu_debuglink. */
#pragma once
#include <stddef.h>
#include <stdint.h>

uint32_t crc32_of(const uint8_t *bytes, size_t size);
