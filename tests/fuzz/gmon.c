/* Reads a gmon.out against the program that gmon.seeds.sh built, and
 * exports the profile that comes of it. */
#include "profile/files/gmon.h"
#include "export/formats.h"
#include "fuzz/fuzz.h"
#include <libgen.h>
#include <unistd.h>

/* Beside the folder of fuzzers. */
static const char *program_path(void)
{
    static char *path;
    if (!path) {
        char *self = realpath("/proc/self/exe", NULL);
        REQUIRE(self);
        path = format_string("%s/../gmon.program", dirname(self));
        free(self);
        REQUIRE(access(path, R_OK) == 0);
    }
    return path;
}

static void ignore_warning(const char *message)
{
    (void)message;
}

static void export_all(const struct profile *profile)
{
    struct filter filter = {0};
    struct selection selection;
    selection_make(&selection, profile, &filter);
    char **labels = function_labels(profile, true);
    struct request request = {.profile = profile,
                              .filter = &filter,
                              .selection = &selection,
                              .labels = (const char *const *)labels,
                              .views_are_default = true,
                              .warn = ignore_warning};
    format_writer *const writers[] = {write_pprof, write_callgrind, write_dot, write_folded,
                                      write_gprof};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        struct output out = {0};
        struct error error;
        writers[i](&out, &request, &error);
        output_free(&out);
    }
    for (size_t id = 0; id < profile->functions.count; id++)
        free(labels[id]);
    free(labels);
    selection_free(&selection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct load_options options = {.site_lines = true};
    struct error error = {{0}};
    struct builder *builder = builder_new(&options, (struct words){0});
    builder_begin_input(builder, "gmon.out");
    if (!gmon_read(builder, "gmon.out", data, size, program_path(), &error)) {
        REQUIRE(error.message[0]);
        builder_discard(builder);
        return 0;
    }
    struct profile *profile = builder_finish(builder, &error);
    if (!profile)
        return 0;
    uint64_t calls = 0;
    for (size_t id = 0; id < profile->functions.count; id++)
        calls += profile->functions.items[id].calls;
    REQUIRE(calls == profile->summary.calls);
    export_all(profile);
    profile_free(profile);
    return 0;
}
