/* Timed calls, from a process's records to percentiles, through every way of combining profiles. */
#include "profile/analysis/latency.h"

#include "support/made_up.h"

SUBJECT(server)
SUBJECT(handle)
SUBJECT(tiny)
SUBJECT(idle)

enum { MS = 1000000 };

static void every_duration_is_in_its_bucket(void)
{
    for (uint64_t ns = 0; ns < UINT64_C(1) << 42; ns += 1 + ns / 97) {
        const uint32_t bucket = cprof_latency_bucket(ns);
        const uint64_t from = cprof_latency_bucket_start(bucket);
        const uint64_t to = cprof_latency_bucket_start(bucket + 1);
        if (ns < from || ns >= to || (to - from > 1 && (to - from) * 32 > from))
            CHECK_EQUAL(ns, from);
    }
    CHECK_EQUAL(cprof_latency_bucket(UINT64_MAX), CPROF_LATENCY_BUCKETS - 1);
}

/* Requests a tenth of a second apart, of 1 ms but for every 50th, and two that never return. */
static void add_requests(struct synthetic *file, uint32_t tid, uint64_t count, uint64_t slow_ms)
{
    const cprof_ref top = synthetic_arc(file, 0, server, 1, -1, 0);
    struct cprof_latency *latency = allocate(1, sizeof *latency);
    *latency = (struct cprof_latency){(uintptr_t)handle, PROGRAM_MODULE, .entered = count + 2,
                                      .min_ns = MS};
    for (uint64_t i = 1; i <= count; i++) {
        const uint64_t ns = i % 50 ? MS : slow_ms * MS + i;
        latency->buckets[cprof_latency_bucket(ns)]++;
        latency->total_ns += ns;
        if (i % 50)
            continue;
        latency->max_ns = ns;
        latency->slowest[i / 50 % CPROF_SLOWEST_CALLS] =
            (struct cprof_slow_call){ns, i * 100 * MS, .top = top, .tid = tid};
    }
    synthetic_item(file, CPROF_TAG_LATENCY, latency, sizeof *latency);
    free(latency);
}

static void add_choices(struct synthetic *file, bool has_plugin)
{
    const struct cprof_timed_function functions[] = {
        {(uintptr_t)handle, .module = PROGRAM_MODULE},
        {(uintptr_t)idle, .module = PROGRAM_MODULE},
        {(uintptr_t)tiny, synthetic_text(file, "it is too short"), .module = PROGRAM_MODULE}};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        synthetic_item(file, CPROF_TAG_TIMED_FUNCTION, &functions[i], sizeof *functions);
    const struct cprof_unmatched_glob glob = {synthetic_text(file, "plugin_*"), has_plugin};
    synthetic_item(file, CPROF_TAG_UNMATCHED_GLOB, &glob, sizeof glob);
}

static void save_run(const char *path, uint32_t pid, uint64_t requests, uint64_t slow_ms)
{
    struct synthetic file = synthetic_start(pid, PERIOD_NS);
    add_choices(&file, pid == 2);
    add_requests(&file, pid, requests, slow_ms);
    synthetic_thread(&file, (struct cprof_thread){.tid = 100 + pid, .name = "quick"});
    add_requests(&file, 100 + pid, 49, 0);
    synthetic_save(&file, path);
}

static void check_handle(struct load_options options, uint64_t calls, double p99_ms, double max_ms)
{
    struct profile *profile = load(options);
    struct latencies latencies = latencies_make(profile);
    const struct latency *row = latency_of(&latencies, id_of(profile, "handle"));
    CHECK_EQUAL(row->calls, calls);
    CHECK_BETWEEN(row->figures[LATENCY_P50] * 1000, 0.98, 1.02);
    CHECK_BETWEEN(row->figures[LATENCY_P99] * 1000, p99_ms * 0.98, p99_ms * 1.02);
    CHECK_BETWEEN(row->figures[LATENCY_MAX] * 1000, max_ms * 0.98, max_ms * 1.02);
    latencies_free(&latencies);
    profile_free(profile);
}

int main(void)
{
    every_duration_is_in_its_bucket();
    save_run("run", 1, 500, 40);
    save_run("early", 1, 100, 40);
    save_run("slower", 2, 500, 80);
    check_handle((struct load_options){.paths = WORDS("run")}, 549, 40, 40);
    check_handle((struct load_options){WORDS("run"), .threads = WORDS("quick")}, 49, 1, 1);
    check_handle((struct load_options){.paths = WORDS("run", "slower")}, 1098, 40, 80);
    check_handle((struct load_options){WORDS("run"), .since = "early"}, 400, 40, 40);

    struct profile *profile = load((struct load_options){.paths = WORDS("run")});
    struct output bytes = {0};
    merged_write(profile, &bytes);
    save_bytes("merged", bytes.bytes, bytes.size);
    output_free(&bytes);
    profile_free(profile);
    check_handle((struct load_options){.paths = WORDS("merged", "slower")}, 1098, 40, 80);

    CHECK(report_has("merged",
                     "549 4 939 ms 1.71 ms 1.00 ms 1.01 ms 1.01 ms 40.0 ms 40.0 ms handle"));
    CHECK(report_has("--latency merged", "\n40.0 ms 50.000 1 server\n40.0 ms 45.000 1 server\n"));
    CHECK(report_has("--latency merged", "\n1.05 ms 539 ####"));
    CHECK(report_has("--format json merged", "\"calls\": 549, \"unreturned\": 4,"));
    CHECK(report_has("--format json merged", "\"seconds\": 0.0400005, \"start\": 50, \"tid\": 1, "
                                             "\"stack\": [\"server\", \"handle\"]"));
    CHECK(report_has("--latency --diff merged slower", "max 40.0 ms 80.0 ms +100.0%"));
    CHECK(report_has("--format json --diff slower merged", "\"max\": 0.0800005"));
    CHECK(!strstr(report_of("--latency --format csv merged"), "server"));

    CHECK(report_has("merged", "No function to time matches plugin_*."));
    CHECK(!strstr(report_of("merged slower"), "plugin_*"));
    CHECK(report_has("merged", "Calls of tiny could not be timed: it is too short."));
    CHECK(report_has("merged", "No call of idle was timed"));
    return unit_finish();
}
