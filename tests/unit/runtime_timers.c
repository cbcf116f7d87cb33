/* Feeds made-up ring records, clocks and sysfs folders to the parts of the timers that take them.
 */
#include "support/unit.h"

#include <sys/stat.h>

#include "sources/timers/core_kinds.h"
#include "sources/timers/cpu_timer.h"
#include "sources/timers/ledger.h"
#include "sources/timers/rhythm.h"
#include "sources/timers/ring.h"

#define MS UINT64_C(1000000)
#define TICK (4 * MS)

enum { PAGE = 4096, IN_KERNEL = 1 };

struct mapping {
    struct perf_page page;
    uint8_t rest[PAGE - sizeof(struct perf_page)];
    uint64_t words[PAGE / 8];
};

static struct ring ring_on(struct mapping *mapping)
{
    *mapping = (struct mapping){0};
    return (struct ring){&mapping->page, PAGE, .period = 1000, .longest_throttle = TICK};
}

static void put(struct mapping *mapping, struct perf_header header, uint64_t first, uint64_t second)
{
    uint64_t record[4] = {0, first, second, 0};
    memcpy(record, &header, sizeof header);
    for (size_t i = 0; i < header.size / 8U; i++, mapping->page.head += 8)
        mapping->words[mapping->page.head % PAGE / 8] = record[i];
}

static void put_sample(struct mapping *mapping, uint64_t pc)
{
    put(mapping, (struct perf_header){PERF_SAMPLE, PERF_IN_USER_CODE, 16}, pc, 0);
}

static void test_records(void)
{
    static struct mapping mapping;
    struct ring ring = ring_on(&mapping);
    struct overflow overflow;
    CHECK(!ring_next(&ring, &overflow));
    /* An odd length, so that records come to lie across the end. */
    for (uint64_t round = 1; round < 1000; round++) {
        put(&mapping, (struct perf_header){PERF_LOST, 0, 24}, 7, round);
        put(&mapping, (struct perf_header){99, 0, 32}, 1, 1);
        put_sample(&mapping, 0x1000 + round);
        CHECK(ring_next(&ring, &overflow) && overflow.pc == 0x1000 + round &&
              overflow.lost == round);
    }
    CHECK_EQUAL(mapping.page.tail, mapping.page.head);
    CHECK_EQUAL(ring.overflows, 999 + 999 * 500);

    put(&mapping, (struct perf_header){PERF_SAMPLE, IN_KERNEL, 16}, 0xffffffff81000000, 0);
    CHECK(ring_next(&ring, &overflow) && overflow.pc == 0);
    put(&mapping, (struct perf_header){PERF_LOST, 0, 24}, 7, 5);
    CHECK(!ring_next(&ring, &overflow) && overflow.lost == 5);
    mapping.words[mapping.page.head % PAGE / 8] = 0; /* A record of no size must not loop. */
    mapping.page.head += 64;
    CHECK(!ring_next(&ring, &overflow));
}

static void overflow_times(struct ring *ring, int times)
{
    for (int i = 0; i < times; i++) {
        put_sample((struct mapping *)ring->page, 1);
        CHECK(ring_next(ring, &(struct overflow){0}));
    }
}

static void set_times(const struct ring *ring, uint64_t enabled_ms, uint64_t running_ms)
{
    ring->page->time_enabled = enabled_ms * MS;
    ring->page->time_running = running_ms * MS;
}

static void test_coverage(void)
{
    static struct mapping mappings[2];
    struct ring rings[2] = {ring_on(&mappings[0]), ring_on(&mappings[1])};
    overflow_times(&rings[0], 30);
    set_times(&rings[0], 100, 100);
    CHECK_EQUAL(ring_coverage(rings, 1).missed_events, 0);
    set_times(&rings[0], 100, 25); /* Multiplexed, or mostly on the other kind of core. */
    CHECK_EQUAL(ring_coverage(rings, 1).missed_events, 90000);
    overflow_times(&rings[1], 50);
    set_times(&rings[1], 99, 75);
    CHECK_EQUAL(ring_coverage(rings, 2).missed_events, 0);
    set_times(&rings[1], 99, 25);
    CHECK_EQUAL(ring_coverage(rings, 2).missed_events, 80000);

    /* Throttled for 1 ms, and then for a tick of a second in which the thread slept. */
    const uint64_t ends[] = {11 * MS, 1010 * MS};
    for (size_t i = 0; i < 2; i++) {
        struct overflow overflow;
        put(&mappings[0], (struct perf_header){PERF_THROTTLE, 0, 32}, 10 * MS, 0);
        CHECK(!ring_next(&rings[0], &overflow));
        put(&mappings[0], (struct perf_header){PERF_UNTHROTTLE, 0, 32}, ends[i], 0);
        put_sample(&mappings[0], 1);
        CHECK(ring_next(&rings[0], &overflow) && overflow.after_throttle);
    }
    set_times(&rings[0], 10, 10);
    CHECK_EQUAL(ring_coverage(rings, 1).missed_ns, 5 * MS);
    CHECK_EQUAL(ring_coverage(rings, 1).missed_events, 32000);
    set_times(&rings[1], 50, 0);
    CHECK_EQUAL(ring_coverage(&rings[1], 1).counted_ns, 0);
}

static uint64_t random_below(uint64_t bound)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 20) % bound;
}

/* A thread runs 1 ms in one function and 10 ms in another, with sleeps between. */
static void test_ledger(void)
{
    struct ledger ledger = {0};
    uint64_t clock = 0, given[2] = {0};
    for (int burst = 0; burst < 20000; burst++) {
        const uint64_t length = burst % 2 ? 10 * MS : MS;
        for (uint64_t tick = random_below(TICK); tick < length; tick += TICK)
            given[burst % 2] += ledger_take_period(&ledger, clock + tick, TICK);
        clock += length;
    }
    CHECK_EQUAL(given[0] + given[1] + ledger_take_all(&ledger, clock), clock);
    CHECK_BETWEEN((double)given[0] / (10000.0 * MS), 0.85, 1.1);
}

/* The share of samples that are said to be in step, for `work` in each `round`, give or take. */
static double share_in_step(uint64_t round, uint64_t work, uint64_t spread)
{
    struct rhythm rhythm = {0};
    uint64_t start = 3 * MS + 700000, used = 0, used_before = 0, sleeps = 0, samples = 0,
             in_step = 0;
    for (int i = 0; i < 2000; i++, sleeps++, used += work) {
        for (uint64_t tick = (start / TICK + 1) * TICK; tick < start + work; tick += TICK) {
            const uint64_t clock = used + tick - start;
            const struct beat beat = {tick, TICK, clock - used_before, TICK, {sleeps, 0}, false};
            in_step += rhythm_add(&rhythm, &beat) == RHYTHM_IN_STEP;
            used_before = clock, sleeps = 0, samples++;
        }
        start += round - spread + random_below(2 * spread + 1);
    }
    return (double)in_step / (double)samples;
}

/* The last verdict on a thread that sleeps for a random time before one sample in `per_sleep`. */
static enum rhythm_verdict after_many_samples(uint64_t per_sleep, uint64_t preemptions)
{
    struct rhythm rhythm = {0};
    enum rhythm_verdict verdict = RHYTHM_NONE;
    for (uint64_t i = 1, now = 0; i <= 100; i++) {
        const bool sleeps = i % per_sleep == 0;
        now += TICK + (sleeps ? (2 + random_below(200)) * TICK : 0);
        verdict = rhythm_add(&rhythm,
                             &(struct beat){now, TICK, TICK, TICK, {sleeps, preemptions}, false});
    }
    return verdict;
}

static void test_rhythm(void)
{
    CHECK_EQUAL(after_many_samples(2, 1), RHYTHM_IN_STEP);
    CHECK_EQUAL(after_many_samples(2, 0), RHYTHM_NONE);
    CHECK_EQUAL(after_many_samples(25, 1), RHYTHM_NONE);
    const uint64_t rates[] = {10, 30, 50, 60, 100, 125, 250, 1000};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        CHECK_BETWEEN(share_in_step(1000 * MS / rates[i], 400 * MS / rates[i], 0), 0.9, 1);
    CHECK_BETWEEN(share_in_step(20 * MS, 3 * MS, 15 * MS), 0, 0.02);
    CHECK_BETWEEN(share_in_step(MS, 400000, 500000), 0, 0.02);
    CHECK_BETWEEN(share_in_step(MS, 950000, 40000), 0, 0.02);
}

static void write_fact(const char *pmu, const char *fact, const char *text)
{
    char path[100];
    snprintf(path, sizeof path, "%s/%s", pmu, fact);
    mkdir(pmu, 0777);
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* The folders are as /sys/bus/event_source/devices is. */
static void test_core_kinds(void)
{
    CHECK(mkdir("hybrid", 0777) == 0 && mkdir("alike", 0777) == 0);
    static const char *const pmus[][3] = {{"hybrid/cpu_core", "4\n", "cpus"},
                                          {"hybrid/cpu_atom", "10\n", "cpus"},
                                          {"hybrid/uncore_imc", "12\n", "cpumask"},
                                          {"alike/armv8_pmuv3", "8\n", "cpus"}};
    for (size_t i = 0; i < sizeof pmus / sizeof *pmus; i++) {
        write_fact(pmus[i][0], "type", pmus[i][1]);
        write_fact(pmus[i][0], pmus[i][2], "0-3\n");
    }
    const struct core_kinds hybrid = core_kinds_find("hybrid"), alike = core_kinds_find("alike");
    CHECK_EQUAL(hybrid.count, 2);
    CHECK_EQUAL(1U << hybrid.pmu_types[0] | 1U << hybrid.pmu_types[1], 1U << 4 | 1U << 10);
    CHECK(alike.count == 1 && alike.pmu_types[0] == 0 && core_kinds_find("missing").count == 1);
}

static void test_causes(void)
{
    const uint64_t tick = tick_ns();
    const struct cpu_timer timer = {.exists = true, .period = tick};
    const struct cpu_clocks tick_at_exit = {.used = tick / 8, .ticked = tick},
                            ticks_unheard = {.used = 3 * tick, .ticked = 3 * tick},
                            no_ticks = {.used = 50 * tick};
    CHECK_EQUAL(cpu_timer_why_unsampled(&timer, tick_at_exit), CPROF_CAUSE_THREAD_ENDED);
    CHECK_EQUAL(cpu_timer_why_unsampled(&timer, ticks_unheard), CPROF_CAUSE_SIGNAL_BLOCKED);
    CHECK_EQUAL(cpu_timer_why_unsampled(&timer, no_ticks), CPROF_CAUSE_BETWEEN_TICKS);
}

int main(void)
{
    test_records();
    test_coverage();
    test_ledger();
    test_rhythm();
    test_causes();
    test_core_kinds();
    return unit_finish();
}
