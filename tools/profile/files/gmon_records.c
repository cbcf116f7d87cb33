#include "profile/files/gmon_records.h"
#include <inttypes.h>
#include <string.h>

enum { RATE_MAX = 1000000000, BLOCK_SIZE = 16, SPROF_VERSION = 0x1ffff };

bool gmon_has_magic(const uint8_t *bytes, size_t size)
{
    return size >= GMON_MAGIC_SIZE && memcmp(bytes, GMON_MAGIC, GMON_MAGIC_SIZE) == 0;
}

static bool read_histogram(struct gmon_records *records, struct cursor *in)
{
    struct gmon_histogram histogram = {.low = cursor_uint(in, sizeof(uint64_t))};
    histogram.high = cursor_uint(in, sizeof(uint64_t));
    histogram.bin_count = (uint32_t)cursor_uint(in, sizeof(uint32_t));
    histogram.rate = (uint32_t)cursor_uint(in, sizeof(uint32_t));
    const uint8_t *dimension = cursor_take(in, GMON_DIMENSION_SIZE);
    size_t size = histogram.bin_count * sizeof(uint16_t);
    const uint8_t *bins = cursor_take(in, size);
    if (in->overrun || memcmp(dimension, "seconds", sizeof "seconds") != 0)
        return false;
    if (histogram.high < histogram.low || histogram.rate == 0 || histogram.rate > RATE_MAX)
        return false;
    histogram.bins = cursor_over(bins, size);
    if (histogram.bin_count)
        array_push(&records->histograms, histogram);
    return true;
}

static bool read_arc(struct gmon_records *records, struct cursor *in)
{
    struct gmon_arc arc = {.from = cursor_uint(in, sizeof(uint64_t))};
    arc.to = cursor_uint(in, sizeof(uint64_t));
    arc.calls = cursor_uint(in, sizeof(uint32_t));
    if (!in->overrun)
        array_push(&records->arcs, arc);
    return !in->overrun;
}

static bool read_record(struct gmon_records *records, struct cursor *in)
{
    switch (cursor_uint(in, 1)) {
    case GMON_HISTOGRAM:
        return read_histogram(records, in);
    case GMON_ARC:
        return read_arc(records, in);
    case GMON_BLOCKS:
        cursor_take(in, cursor_uint(in, sizeof(uint32_t)) * BLOCK_SIZE);
        records->has_blocks |= !in->overrun;
        return !in->overrun;
    default:
        return false;
    }
}

/* The header does not say, but the first histogram has its unit after two addresses. */
static bool is_32_bit(struct cursor in)
{
    const bool is_histogram = cursor_uint(&in, 1) == GMON_HISTOGRAM;
    cursor_take(&in, 4 * sizeof(uint32_t));
    const uint8_t *dimension = cursor_take(&in, sizeof "seconds");
    return is_histogram && dimension && memcmp(dimension, "seconds", sizeof "seconds") == 0;
}

bool gmon_records_parse(struct gmon_records *records, const char *path, const uint8_t *bytes,
                        size_t size, struct error *error)
{
    *records = (struct gmon_records){0};
    struct cursor in = cursor_over(bytes, size);
    cursor_take(&in, GMON_MAGIC_SIZE);
    uint64_t version = cursor_uint(&in, sizeof(uint32_t));
    cursor_take(&in, GMON_SPARE_SIZE);
    if (in.overrun)
        return fail(error, "%s: this gmon.out is cut off within its header; run the program again",
                    path);
    if (version == SPROF_VERSION)
        return fail(error, "%s: written under LD_PROFILE, for sprof; use cprof-run instead", path);
    if (version != GMON_VERSION)
        return fail(error,
                    "%s: a gmon.out of version %" PRIu64 ", or from a big-endian machine; only "
                    "little-endian version 1 can be read",
                    path, version);
    if (is_32_bit(in))
        return fail(error,
                    "%s: written by a 32-bit program, and cprof reads only 64-bit ones; use gprof",
                    path);
    while (cursor_left(&in) && !records->ends_early)
        records->ends_early = !read_record(records, &in);
    if (records->ends_early && !records->histograms.count && !records->arcs.count)
        return fail(error,
                    "%s: the first record of this gmon.out is cut off, damaged, or from a 32-bit "
                    "program, which cprof cannot read",
                    path);
    return true;
}

void gmon_records_free(struct gmon_records *records)
{
    array_free(&records->histograms);
    array_free(&records->arcs);
}
