/* decompress.h: zstd and xz, through the system's libraries. */
#pragma once
#include "object/elf_file.h"

enum decompression { DECOMPRESSED, DECOMPRESSION_DAMAGED, DECOMPRESSION_NO_LIBRARY };

#define ZSTD_LIBRARY "libzstd.so.1"
#define XZ_LIBRARY "liblzma.so.5"

/* The stream must give exactly `size` bytes. */
enum decompression decompress_zstd(struct bytes stream, uint8_t *output, size_t size);

/* On success `output` holds new memory. A stream that gives more than `limit` counts as damaged. */
enum decompression decompress_xz(struct bytes stream, size_t limit, struct bytes *output);
