/* Any bytes as a profile of either kind: what loads keeps the rules, and so does its merged form.
 */
#include "fuzz/fuzz.h"
#include "profile/analysis/diff.h"
#include "profile/analysis/overhead.h"
#include "profile/analysis/select.h"
#include "profile/files/merged.h"
#include "profile/files/process_file.h"
#include "profile/transform/transform.h"
#include "support/profile_rules.h"

#include <stdio.h>

static bool add(struct builder *builder, const void *data, size_t size)
{
    uint8_t *copy = allocate(size, 1);
    if (size)
        memcpy(copy, data, size);
    struct profile_file file;
    struct error error;
    builder_begin_input(builder, "fuzzed");
    const bool whole =
        profile_file_parse(&file, "fuzzed", copy, size, &error) &&
        (file.header.kind == CPROF_FILE_MERGED ? merged_read(builder, &file, &error)
                                               : process_file_read(builder, &file, &error));
    profile_file_close(&file);
    return whole;
}

static struct profile *checked(struct profile *profile)
{
    const char *rule = profile ? broken_rule(profile) : NULL;
    if (rule)
        fprintf(stderr, "broken: %s\n", rule);
    REQUIRE(!rule);
    return profile;
}

static struct profile *load(const void *data, size_t size, const struct load_options *options,
                            size_t times)
{
    struct builder *builder = builder_new(options, (struct words){0});
    for (size_t i = 0; i < times; i++) {
        if (!add(builder, data, size)) {
            builder_discard(builder);
            return NULL;
        }
    }
    struct error error;
    return checked(builder_finish(builder, &error));
}

/* The bytes, which are known to load, are added to themselves, subtracted or lend their time. */
static void transform(const uint8_t *data, size_t size)
{
    const uint8_t choice = data[offsetof(struct cprof_file_header, run_id)];
    const struct load_options options = {.calls_by_thread = true, .threads_apart = true};
    struct error error;
    struct profile *profile = load(data, size, &options, choice % 3 ? 1 : 2);
    if (choice % 3)
        profile = (choice % 3 == 1 ? profile_subtract : profile_borrow_time)(
            profile, load(data, size, &options, 1), &options, &error);
    const struct slice slice = {.threads = {(const char *const[]){"*[13579]"}, choice / 128}};
    if (checked(profile))
        profile_free(checked(profile_slice(profile, &slice, &options, &error)));
}

static void analyze(const struct profile *profile)
{
    struct selection selection;
    selection_make(&selection, profile, &(struct filter){0});
    selection_free(&selection);
    struct overhead overhead;
    overhead_analyze(&overhead, profile);
    overhead_free(&overhead);
    struct error error;
    profile_gate(profile, (struct words){(const char *const[]){"*"}, 1}, 0, &error);
    profile_find_function(profile, "fib", &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct load_options options = {.site_lines = true, .calls_by_thread = true};
    struct profile *profile = load(data, size, &options, 1);
    if (!profile)
        return 0;
    struct output merged = {0};
    merged_write(profile, &merged);
    struct profile *again = load(merged.bytes, merged.size, &options, 1);
    if (again) {
        REQUIRE(again->summary.calls == profile->summary.calls);
        profile_set_base(profile, again);
    }
    analyze(profile);
    output_free(&merged);
    profile_free(profile);
    transform(data, size);
    return 0;
}
