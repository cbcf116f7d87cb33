/* Sums, differences and comparisons of made-up profiles. */
#include "profile/analysis/diff.h"
#include "profile/files/merged.h"
#include "profile/transform/transform.h"
#include "support/loaded.h"
#include "support/synthetic.h"

SUBJECT(root)
SUBJECT(work)
SUBJECT(extra)

struct run {
    uint32_t pid, state;
    uint64_t calls, extra_calls, hits, period;
};

static void save_run(const char *path, struct run run)
{
    const uint64_t period = run.period ? run.period : PERIOD_NS;
    struct synthetic file = synthetic_start(run.pid, period);
    file.process.state = run.state;
    file.process.cpu_ns = run.hits * period;
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, -1, 0);
    const cprof_ref top =
        synthetic_arc(&file, first, work, run.calls, (int64_t)(run.calls + run.extra_calls), 0);
    synthetic_arc(&file, top, extra, run.extra_calls, (int64_t)run.extra_calls, 0);
    synthetic_sample(
        &file, work,
        (struct cprof_sample){.node = synthetic_node(&file, synthetic_node(&file, 0, first), top),
                              .top = top,
                              .hits = run.hits,
                              .value = run.hits * period});
    synthetic_save(&file, path);
}

static struct output merge(struct words paths, const char *result)
{
    struct profile *profile = load((struct load_options){paths, .site_lines = true});
    struct output bytes = {0};
    merged_write(profile, &bytes);
    save_bytes(result, bytes.bytes, bytes.size);
    profile_free(profile);
    return bytes;
}

static void runs_at_different_rates_add_up(void)
{
    save_run("slow", (struct run){1, CPROF_STATE_EXITED, UINT64_C(1) << 40, 0, 100, 4000000});
    save_run("fast", (struct run){2, CPROF_STATE_EXITED, 5, 7, 400, 1000000});
    struct output once = merge(WORDS("slow", "fast"), "once"),
                  twice = merge(WORDS("once"), "twice");
    CHECK(once.size == twice.size && !memcmp(once.bytes, twice.bytes, once.size));
    struct profile *profile = load((struct load_options){.paths = WORDS("twice", "fast")});
    const struct amount self = profile_amount(profile, function_of(profile, "work").self, 0);
    CHECK_EQUAL(function_of(profile, "work").calls, (UINT64_C(1) << 40) + 10);
    CHECK_EQUAL(function_of(profile, "root").call_seqs, profile->summary.calls);
    CHECK_EQUAL(self.value, 1200000000);
    /* The root of 100 x (4 ms)^2 + 800 x (1 ms)^2. */
    CHECK_BETWEEN(event_error(&profile->events.items[0], self), 0.048989, 0.048990);
    CHECK_EQUAL(profile->functions.count, 3);
    profile_free(profile);
    output_free(&once);
    output_free(&twice);
}

static void a_snapshot_is_subtracted(void)
{
    save_run("early", (struct run){1, CPROF_STATE_SNAPSHOT, 10, 4, 20, 0});
    save_run("late", (struct run){1, CPROF_STATE_EXITED, 25, 4, 50, 0});
    save_run("other", (struct run){2, CPROF_STATE_SNAPSHOT, 1, 1, 1, 0});
    struct profile *profile = load((struct load_options){WORDS("late"), .since = "early"});
    CHECK_EQUAL(profile->summary.calls, 15);
    CHECK_EQUAL(profile->threads.items[0].calls, 15);
    CHECK_EQUAL(function_of(profile, "root").calls, 0);
    CHECK_EQUAL(function_of(profile, "root").call_seqs, 15);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "root").total), 30);
    CHECK_EQUAL(profile->summary.cpu_ns, 30 * (uint64_t)PERIOD_NS);
    CHECK_EQUAL(id_of(profile, "extra"), NO_ID);
    profile_free(profile);
    CHECK(load_fails_with((struct load_options){WORDS("early"), .since = "late"},
                          "the earlier of the two"));
    CHECK(load_fails_with((struct load_options){WORDS("late"), .since = "other"}, "another run"));
    profile = load((struct load_options){.paths = WORDS("early", "late")});
    CHECK(has_note(profile, "counted-twice"));
    profile_free(profile);
}

/* The snapshot caught `extra` in its prologue, before its first call was counted, so it cannot put
 * the sample on the arc that the later profile does. */
static void save_prologue(const char *path, uint32_t state, uint64_t extra_calls, uint64_t hits)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    file.process.state = state;
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, -1, 0);
    const cprof_ref top = synthetic_arc(&file, first, work, 1, -1, 0);
    synthetic_arc(&file, first, extra, 1, 1, 0);
    synthetic_arc(&file, top, extra, extra_calls, (int64_t)extra_calls, 0);
    synthetic_sample(
        &file, extra,
        (struct cprof_sample){.node = synthetic_node(&file, synthetic_node(&file, 0, first), top),
                              .top = top,
                              .hits = hits,
                              .value = hits * PERIOD_NS});
    synthetic_save(&file, path);
}

static void a_snapshot_that_knows_fewer_arcs_is_subtracted(void)
{
    save_prologue("early", CPROF_STATE_SNAPSHOT, 0, 1);
    save_prologue("late", CPROF_STATE_EXITED, 9, 4);
    struct profile *profile = load((struct load_options){WORDS("late"), .since = "early"});
    CHECK_EQUAL(hits_of(profile, arc_of(profile, "work", "extra").total), 3);
    CHECK_EQUAL(profile->events.items[0].total.hits, 3);
    profile_free(profile);
}

/* Two threads, each with its own calls, samples and block count. */
static struct profile *two_threads(const struct load_options *options, uint64_t scale)
{
    struct builder *builder = builder_new(options, (struct words){0});
    builder_begin_input(builder, "made");
    const uint32_t image =
        builder_image(builder, &(struct image){.path = "made", .flags = CPROF_MODULE_NO_FILE});
    builder_process(builder, &(struct process){.pid = 1, .program = image}, (struct words){0});
    const uint32_t event = builder_event(builder, "cpu", 1, NULL);
    const uint32_t function = builder_function_at(builder, image, 1);
    const uint32_t site = builder_site(builder, NO_ID, function, NO_ID);
    const uint32_t location = builder_location(builder, image, 1);
    builder_calls_inexact(builder, function);
    for (uint32_t tid = 1; tid <= 2; tid++) {
        const uint64_t size = tid * scale;
        const uint32_t thread =
            builder_thread(builder, &(struct thread){.tid = tid, .calls = size});
        builder_calls(builder, site, (struct counts){size, true, size, size, .is_indirect = true});
        builder_block(builder, &(struct block){function, location, .count = 10 * size});
        builder_sample(builder,
                       &(struct sample){thread, builder_frame(builder, NO_ID, function, site),
                                        location, event, sampled_amount(size, size)});
    }
    struct error error;
    return builder_finish(builder, &error);
}

static void transforms_compose_and_are_stored(void)
{
    const struct load_options apart = {.calls_by_thread = true, .threads_apart = true}, whole = {0};
    struct error error;
    struct profile *profile =
        profile_subtract(two_threads(&apart, 7), two_threads(&apart, 2), &apart, &error);
    profile = profile_borrow_time(profile, two_threads(&apart, 100), &apart, &error);
    profile = profile_slice(profile, &(struct slice){.threads = WORDS("2")}, &whole, &error);
    CHECK_STRING(broken_rule(profile), NULL);
    CHECK_EQUAL(profile->events.items[0].total.hits, 300);
    struct output bytes = {0};
    merged_write(profile, &bytes);
    save_bytes("composed", bytes.bytes, bytes.size);
    output_free(&bytes);
    profile_free(profile);

    profile = load((struct load_options){.paths = WORDS("composed", "composed")});
    const struct function function = function_of(profile, "[made]");
    CHECK_EQUAL(function.calls, 2 * 10);
    CHECK_EQUAL(function.call_seqs, 2 * 10);
    CHECK_EQUAL(hits_of(profile, function.self), 2 * 200);
    CHECK(function.calls_inexact && profile->arcs.items[0].is_indirect);
    CHECK_EQUAL(profile->blocks.count, 1);
    CHECK_EQUAL(profile->blocks.items[0].count, 2 * 100);
    profile_free(profile);
}

static enum verdict gate(const char *path, const char *base, struct words functions, double percent)
{
    struct profile *profile = load((struct load_options){WORDS(path), .diff = base});
    struct error reason;
    const enum verdict verdict = profile_gate(profile, functions, percent, &reason);
    profile_free(profile);
    return verdict;
}

static void the_gate_needs_evidence(void)
{
    const struct words all = {0};
    save_run("base", (struct run){1, CPROF_STATE_EXITED, 999, 0, 100, 0});
    save_run("grown", (struct run){2, CPROF_STATE_EXITED, 999, 10, 110, 0});
    save_run("killed", (struct run){3, CPROF_STATE_STARTED, 5, 0, 1, 0});
    CHECK_EQUAL(gate("grown", "base", all, 1), GATE_PASSED);
    CHECK_EQUAL(gate("grown", "base", all, 0.99), GATE_FAILED);
    CHECK_EQUAL(gate("base", "grown", all, 0), GATE_PASSED);
    CHECK_EQUAL(gate("grown", "base", WORDS("work"), 1), GATE_FAILED);
    CHECK_EQUAL(gate("grown", "base", WORDS("extra"), 1e9), GATE_FAILED);
    CHECK_EQUAL(gate("grown", "base", WORDS("work", "absent"), 50), GATE_NO_EVIDENCE);
    CHECK_EQUAL(gate("killed", "base", all, 50), GATE_NO_EVIDENCE);
    CHECK_EQUAL(gate("base", "killed", all, 1e9), GATE_NO_EVIDENCE);

    struct profile *profile = load((struct load_options){WORDS("base"), .diff = "grown"});
    CHECK(function_of(profile, "extra").vanished);
    CHECK(diff_calls(profile, id_of(profile, "extra")).delta == -10);
    const struct change time = diff_self(profile, id_of(profile, "work"), 0);
    CHECK(time.known && !time.significant);
    profile_free(profile);
}

/* Memory must not grow with the number of files: their threads come to share rows. */
static void many_inputs_share_rows(void)
{
    enum { INPUTS = 300, PLACES = 200 };
    const struct load_options options = {0};
    struct builder *builder = builder_new(&options, (struct words){0});
    for (uint32_t pid = 1; pid <= INPUTS; pid++) {
        builder_begin_input(builder, "made");
        const uint32_t image =
            builder_image(builder, &(struct image){.path = "made", .flags = CPROF_MODULE_NO_FILE});
        const uint32_t process = builder_process(
            builder, &(struct process){.pid = pid, .program = image}, (struct words){0});
        struct sample sample = {
            .thread = builder_thread(
                builder, &(struct thread){.process = process, .tid = pid, .name = "main"}),
            .frame = builder_frame(builder, NO_ID, builder_function_at(builder, image, 1), NO_ID),
            .event = builder_event(builder, "cpu", 1, NULL),
            .amount = sampled_amount(1, 1),
        };
        for (uint64_t address = 0; address < PLACES; address++) {
            sample.location = builder_location(builder, image, address);
            builder_sample(builder, &sample);
        }
    }
    struct error error;
    struct profile *profile = builder_finish(builder, &error);
    CHECK_EQUAL(profile->summary.threads, INPUTS);
    CHECK_EQUAL(profile->events.items[0].total.hits, INPUTS * PLACES);
    CHECK(profile->samples.count < INPUTS * PLACES / 3);
    profile_free(profile);
}

int main(void)
{
    runs_at_different_rates_add_up();
    a_snapshot_is_subtracted();
    a_snapshot_that_knows_fewer_arcs_is_subtracted();
    transforms_compose_and_are_stored();
    the_gate_needs_evidence();
    many_inputs_share_rows();
    return unit_finish();
}
