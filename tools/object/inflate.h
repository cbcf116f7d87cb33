/* inflate.h: decompresses deflate (RFC 1951), as zlib and gzip wrap it. */
#pragma once
#include "object/elf_file.h"

/* False unless the stream is valid, has the right checksum and gives exactly `size` bytes. */
bool inflate_zlib(struct bytes stream, uint8_t *output, size_t size);

bool gzip_has_magic(struct bytes start);

/* New memory; NULL data unless the stream is one whole member that gives less than 4 GB. */
struct bytes inflate_gzip(struct bytes stream);
