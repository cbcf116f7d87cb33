/* gmon_records.h: the records of a gmon.out, checked but not yet matched with a program. */
#pragma once
#include "base/cursor.h"
#include "profile/files/gmon.h"

struct gmon_histogram {
    uint64_t low, high;
    uint32_t bin_count, rate; /* Neither is 0. */
    struct cursor bins;
};

struct gmon_arc {
    uint64_t from, to, calls;
};

struct gmon_records {
    ARRAY(struct gmon_histogram) histograms;
    ARRAY(struct gmon_arc) arcs;
    bool has_blocks;
    bool ends_early; /* Cut off, or damaged after these records. */
};

/* The records point into `bytes`. Call gmon_records_free either way. */
bool gmon_records_parse(struct gmon_records *records, const char *path, const uint8_t *bytes,
                        size_t size, struct error *error);
void gmon_records_free(struct gmon_records *records);
