/* Any bytes as a profile of either kind: what loads keeps the rules, and so does its merged form.
 */
#include "fuzz/fuzz.h"
#include "profile/analysis/diff.h"
#include "profile/analysis/overhead.h"
#include "profile/analysis/select.h"
#include "profile/files/merged.h"
#include "profile/files/process_file.h"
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

/* With a role, the bytes are added a second time in it. */
static struct profile *load(const void *data, size_t size, const struct load_options *options,
                            const enum input_role *role)
{
    struct builder *builder = builder_new(options, (struct words){0});
    bool whole = add(builder, data, size);
    if (whole && role) {
        builder_set_role(builder, *role);
        whole = add(builder, data, size);
    }
    if (!whole) {
        builder_discard(builder);
        return NULL;
    }
    struct error error;
    struct profile *profile = builder_finish(builder, &error);
    const char *rule = profile ? broken_rule(profile) : NULL;
    if (rule)
        fprintf(stderr, "broken: %s\n", rule);
    REQUIRE(!rule);
    return profile;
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
    struct profile *profile = load(data, size, &options, NULL);
    if (!profile)
        return 0;
    struct output merged = {0};
    merged_write(profile, &merged);
    struct profile *again = load(merged.bytes, merged.size, &options, NULL);
    if (again) {
        REQUIRE(again->summary.calls == profile->summary.calls);
        profile_set_base(profile, again);
    }
    analyze(profile);
    output_free(&merged);
    profile_free(profile);

    static const enum input_role roles[] = {INPUT_SUMMED, INPUT_SUBTRACTED, INPUT_LENDS_TIME};
    const uint8_t choice = data[offsetof(struct cprof_file_header, run_id)];
    const struct load_options filtered = {
        .threads = {(const char *const[]){"*[13579]"}, choice / 128}};
    profile_free(load(data, size, &filtered, &roles[choice % COUNT_OF(roles)]));
    return 0;
}
