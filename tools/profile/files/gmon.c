/* gmon.c: adds a gmon.out to a profile, as calls and self time without stacks. */
#include "object/machine_code.h"
#include "object/object.h"
#include "profile/files/gmon_records.h"
#include <sys/stat.h>

enum {
    FROM_ROUNDING = 16, /* glibc rounds a return address down to a multiple of this. */
    TEXT_ROUNDING = 4,  /* It rounds the end of the code up to a multiple of this. */
    BIN_PARTS_MAX = 4,
};

struct reader {
    struct builder *builder;
    struct object *object;
    uint32_t image, thread, event;
};

/* The file has no build-id. But glibc's histogram runs from the start of the program to the end of
 * its code, which most changes move. */
static bool histogram_fits(const struct elf_file *elf, const struct gmon_histogram *histogram)
{
    if (!elf->segments.count || !elf->sections.count)
        return true;
    if (histogram->low != elf->segments.items[0].address)
        return elf_bytes_at(elf, histogram->low).size > 0;
    for (size_t i = 0; i < elf->sections.count; i++) {
        const struct elf_section *section = &elf->sections.items[i];
        if (histogram->high - (section->address + section->size) < TEXT_ROUNDING)
            return true;
    }
    return false;
}

static bool records_fit(struct object *object, const struct gmon_records *records)
{
    const struct elf_file *elf = object_elf(object);
    for (size_t i = 0; i < records->arcs.count; i++)
        if (!elf_bytes_at(elf, records->arcs.items[i].to).size)
            return false;
    return !records->histograms.count || histogram_fits(elf, &records->histograms.items[0]);
}

/* Undoes glibc's rounding, which can land on another line or in another function. Returns the
 * return address, or 0 unless exactly one call fits. */
static uint64_t find_return_address(struct object *object, const struct gmon_arc *arc)
{
    const struct symbol *callee = object_symbol_at(object, arc->to);
    uint64_t choices = arc->from % FROM_ROUNDING ? 1 : FROM_ROUNDING, found = 0;
    for (uint64_t i = 0; callee && i < choices; i++) {
        if (direct_call_target(object_elf(object), arc->from + i) != callee->address)
            continue;
        if (found)
            return 0;
        found = arc->from + i;
    }
    return found;
}

static void add_arc(const struct reader *reader, const struct gmon_arc *arc)
{
    uint64_t exact = find_return_address(reader->object, arc);
    uint64_t from = exact ? exact - 1 : arc->from;
    if (!exact && !object_symbol_at(reader->object, from))
        from += FROM_ROUNDING - 1;
    uint32_t caller = builder_function_at(reader->builder, reader->image, from);
    uint32_t callee = builder_function_at(reader->builder, reader->image, arc->to);
    uint32_t location = exact ? builder_location(reader->builder, reader->image, from) : NO_ID;
    builder_calls(reader->builder, builder_site(reader->builder, caller, callee, location),
                  (struct counts){.calls = arc->calls});
}

static void add_sample(const struct reader *reader, uint64_t address, struct amount amount)
{
    const uint32_t function = builder_function_at(reader->builder, reader->image, address);
    const struct sample sample = {
        reader->thread, builder_frame(reader->builder, NO_ID, function, NO_ID),
        builder_location(reader->builder, reader->image, address), reader->event, amount};
    builder_sample(reader->builder, &sample);
}

enum { SCALE_ONE = 65536 };

/* glibc puts the code unit `n` in bin n * scale / SCALE_ONE, with a scale that it rounds down. 0
 * for a histogram of another shape, whose bins divide its range evenly. */
static uint64_t glibc_scale(const struct gmon_histogram *histogram)
{
    const uint64_t code = histogram->high - histogram->low, bytes = 2ULL * histogram->bin_count;
    if (!code || bytes < code / 2 || bytes > code / 2 + sizeof(uint64_t) || bytes >= code)
        return 0;
    return (uint64_t)((float)bytes / (float)code * SCALE_ONE);
}

/* In GMON_UNITs. */
static uint64_t bin_start(const struct gmon_histogram *histogram, uint64_t bin)
{
    const uint64_t low = histogram->low / GMON_UNIT, scale = glibc_scale(histogram);
    if (scale)
        return low + (bin * SCALE_ONE + scale - 1) / scale;
    const uint64_t units = (histogram->high - histogram->low) / GMON_UNIT;
    const uint64_t bins = histogram->bin_count;
    return low + units / bins * bin + units % bins * bin / bins;
}

/* A bin may span the end of one function and the start of the next. As in gprof, they share it.
 * Padding between them never runs, and gets none. */
static void add_bin(const struct reader *reader, const struct gmon_histogram *histogram,
                    uint32_t bin, uint64_t hits)
{
    uint64_t start = bin_start(histogram, bin), width = bin_start(histogram, bin + 1ULL) - start;
    uint64_t probes = width < BIN_PARTS_MAX ? width : BIN_PARTS_MAX;
    uint64_t addresses[BIN_PARTS_MAX] = {start * GMON_UNIT}, parts = 0;
    for (uint64_t i = 0; i < probes; i++) {
        uint64_t address = (start + width / probes * i) * GMON_UNIT + 1;
        if (object_symbol_at(reader->object, address))
            addresses[parts++] = address;
    }
    if (!parts || object_symbol_at(reader->object, addresses[0]) ==
                      object_symbol_at(reader->object, addresses[parts - 1]))
        parts = 1;
    struct amount left = sampled_amount(hits, hits * NS_PER_SECOND / histogram->rate);
    for (; parts; parts--) {
        struct amount part = {left.value / parts, left.hits / parts, left.variance / (double)parts};
        add_sample(reader, addresses[parts - 1], part);
        left = (struct amount){left.value - part.value, left.hits - part.hits,
                               left.variance - part.variance};
    }
}

static void add_histogram(struct reader *reader, const struct gmon_histogram *histogram)
{
    struct cursor bins = histogram->bins;
    for (uint32_t bin = 0; bin < histogram->bin_count; bin++) {
        uint64_t hits = cursor_uint(&bins, sizeof(uint16_t));
        if (hits)
            add_bin(reader, histogram, bin, hits);
    }
}

static void add_records(struct reader *reader, const struct gmon_records *records,
                        const char *program)
{
    struct process process = {
        .program = reader->image, .hooks = CPROF_HOOKS_PG_LEAN, .host = "", .directory = ""};
    struct thread thread = {.threads = 1, .name = "all threads", .calls_known = true};
    thread.process = builder_process(reader->builder, &process, (struct words){&program, 1});
    for (size_t i = 0; i < records->arcs.count; i++)
        thread.calls += records->arcs.items[i].calls;
    reader->thread = builder_thread(reader->builder, &thread);
    for (size_t i = 0; i < records->arcs.count; i++)
        add_arc(reader, &records->arcs.items[i]);
    if (records->histograms.count)
        reader->event = builder_event(reader->builder, "cpu",
                                      NS_PER_SECOND / records->histograms.items[0].rate, NULL);
    for (size_t i = 0; i < records->histograms.count; i++)
        add_histogram(reader, &records->histograms.items[i]);
}

static void add_notes(const struct reader *reader, const struct gmon_records *records,
                      const char *path)
{
    struct profile *profile = builder_profile(reader->builder);
    const char *program = object_path(reader->object);
    profile_note(profile, "gmon",
                 "A gmon.out has no totals, call_seqs or time in shared libraries, and glibc loses "
                 "calls when threads run at once. For all of these, run the same binary as "
                 "cprof-run %s.",
                 program);
    if (records->ends_early)
        profile_note(profile, "gmon-cut", "%s is cut off or damaged: later records are missing.",
                     path);
    if (records->has_blocks)
        profile_note(profile, "gmon-blocks", "The basic-block counts in %s were not read.", path);
    struct stat status;
    if (stat(path, &status) == 0 &&
        (uint64_t)status.st_mtime < object_elf(reader->object)->mtime_ns / NS_PER_SECOND)
        profile_note(profile, "gmon-older",
                     "%s is newer than %s. If it was rebuilt since the run, the names are wrong.",
                     program, path);
}

static bool open_program(struct reader *reader, const char *path, const char *program,
                         struct error *error)
{
    struct image image = {.path = program, .flags = CPROF_MODULE_PROGRAM};
    reader->image = builder_image(reader->builder, &image);
    reader->object = builder_profile(reader->builder)->images.items[reader->image].object;
    return reader->object ||
           fail(error,
                "%s: a gmon.out needs the program that wrote it, and %s is missing or not a 64-bit "
                "ELF file; try cprof-report PROGRAM %s",
                path, program, path);
}

bool gmon_read(struct builder *builder, const char *path, const uint8_t *bytes, size_t size,
               const char *program, struct error *error)
{
    struct reader reader = {.builder = builder};
    struct gmon_records records;
    bool usable = gmon_records_parse(&records, path, bytes, size, error) &&
                  open_program(&reader, path, program, error);
    if (usable && !records_fit(reader.object, &records))
        usable = fail(error,
                      "%s was not written by %s as it is now; name the right program, or run it "
                      "again if it was rebuilt",
                      path, program);
    if (usable) {
        add_records(&reader, &records, program);
        add_notes(&reader, &records, path);
    }
    gmon_records_free(&records);
    return usable;
}
