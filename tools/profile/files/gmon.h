/* gmon.h: gprof's gmon.out, as glibc writes it on a 64-bit little-endian machine.
 *
 * After the header come records, each a tag byte and its fields. Addresses are the main program's,
 * at link time. Records for the same addresses add up. */
#pragma once
#include "profile/builder/builder.h"

#define GMON_MAGIC "gmon"

enum {
    GMON_MAGIC_SIZE = 4,
    GMON_VERSION = 1,
    GMON_SPARE_SIZE = 12,
    GMON_DIMENSION_SIZE = 16, /* "seconds", padded with NULs, and lastly its letter. */
    GMON_UNIT = 2,            /* gprof measures code in units of this many bytes. */
};

enum gmon_tag {
    GMON_HISTOGRAM = 0, /* u64 low, u64 high, u32 bins, u32 rate, dimension, then a u16 a bin. */
    GMON_ARC = 1,       /* u64 return address, u64 address in the callee, u32 calls. */
    GMON_BLOCKS = 2,    /* u32 count, then a u64 address and a u64 count for each. */
};

bool gmon_has_magic(const uint8_t *bytes, size_t size);

/* `program` is the path of the binary that wrote the file, which names none. */
bool gmon_read(struct builder *builder, const char *path, const uint8_t *bytes, size_t size,
               const char *program, struct error *error);
