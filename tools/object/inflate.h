/* inflate.h: decompresses a zlib stream (RFC 1950 and 1951) of known size. */
#pragma once
#include "object/elf_file.h"

/* False unless the stream is valid, has the right checksum and gives exactly `size` bytes. */
bool inflate_zlib(struct bytes stream, uint8_t *output, size_t size);
