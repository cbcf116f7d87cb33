/* Simulated runs with a known true time: is it inside the reported error as often as claimed?
 *
 * The program alternates between two functions, in stretches of random length, and is sampled at a
 * fixed period from a random start, as the runtime does it. */
#include "profile/analysis/diff.h"
#include "profile/builder/builder.h"
#include "support/unit.h"

enum { RUNS = 1000, PERIOD = 4000, SAMPLES = 500 };

static uint64_t random_state = 20240229;

static uint64_t random_below(uint64_t bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 33) % bound;
}

struct workload {
    uint64_t stretch; /* The mean length of one turn of both functions. */
    uint64_t percent; /* The measured function's share. */
};

/* Function 0 is the measured one. */
static struct profile *simulate(struct workload workload, uint64_t *truth)
{
    uint64_t hits = 0, now = 0, next_sample = 1 + random_below(PERIOD);
    *truth = 0;
    while (now < (uint64_t)SAMPLES * PERIOD) {
        const uint64_t inside = random_below(2 * workload.stretch * workload.percent / 100 + 1);
        *truth += inside;
        for (now += inside; next_sample <= now; next_sample += PERIOD)
            hits++;
        now += random_below(2 * workload.stretch * (100 - workload.percent) / 100 + 1);
        while (next_sample <= now)
            next_sample += PERIOD;
    }
    const struct load_options options = {0};
    struct builder *builder = builder_new(&options, (struct words){0});
    builder_begin_input(builder, "simulated");
    const uint32_t process =
        builder_process(builder, &(struct process){.program = NO_ID}, (struct words){0});
    const uint32_t function =
        builder_function(builder, &(struct function){.symbol = "measured", .image = NO_ID});
    const uint32_t thread = builder_thread(builder, &(struct thread){.process = process});
    builder_calls(builder, builder_site(builder, NO_ID, function, NO_ID),
                  (struct counts){.calls = 1});
    builder_sample(builder, &(struct sample){thread, builder_frame(builder, NO_ID, function, NO_ID),
                                             NO_ID, builder_event(builder, "cpu", PERIOD, NULL),
                                             sampled_amount(hits, hits * PERIOD)});
    struct error error;
    return builder_finish(builder, &error);
}

/* Percentages of the runs. */
struct coverage {
    double within_one, within_two, false_changes;
};

static struct coverage measure_coverage(struct workload workload)
{
    struct coverage coverage = {0};
    for (int run = 0; run < RUNS; run++) {
        uint64_t truth = 0, base_truth = 0;
        struct profile *profile = simulate(workload, &truth);
        const struct event *cpu = &profile->events.items[0];
        const struct amount self = profile_amount(profile, profile->functions.items[0].self, 0);
        const double miss =
            event_value(cpu, self.value > truth ? self.value - truth : truth - self.value);
        coverage.within_one += miss <= event_error(cpu, self) ? 100.0 / RUNS : 0;
        coverage.within_two += miss <= 2 * event_error(cpu, self) ? 100.0 / RUNS : 0;
        profile_set_base(profile, simulate(workload, &base_truth));
        coverage.false_changes += diff_self(profile, 0, 0).significant ? 100.0 / RUNS : 0;
        profile_free(profile);
    }
    fprintf(stderr,
            "%" PRIu64 "%% in turns of %" PRIu64
            ": %.1f%% within one error, %.1f%% within two, %.1f%% false changes\n",
            workload.percent, workload.stretch, coverage.within_one, coverage.within_two,
            coverage.false_changes);
    return coverage;
}

int main(void)
{
    /* Short calls and a modest share: the figures of a normal distribution. */
    const struct coverage usual = measure_coverage((struct workload){PERIOD / 4, 8});
    CHECK_BETWEEN(usual.within_one, 64, 76);
    CHECK_BETWEEN(usual.within_two, 93, 98);
    CHECK_BETWEEN(usual.false_changes, 2, 7);

    /* A large share, or calls longer than the period, make the error cautious, never bold. */
    const struct workload cautious[] = {{PERIOD / 4, 60}, {10 * (uint64_t)PERIOD, 30}};
    for (size_t i = 0; i < COUNT_OF(cautious); i++) {
        const struct coverage coverage = measure_coverage(cautious[i]);
        CHECK(coverage.within_one >= 68 && coverage.within_two >= 95);
    }
    return unit_finish();
}
