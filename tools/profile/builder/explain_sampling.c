/* explain_sampling.c: notes on what the samples miss. Each gives the cause that the runtime
 * recorded, and advice only where the profile shows that it would work. */
#include "base/number_text.h"
#include "base/square_root.h"
#include "profile/builder/builder_state.h"
#include "profile/shortfalls.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

struct words_so_far {
    char text[1024];
};

static void say(struct words_so_far *said, const char *words)
{
    const size_t used = strlen(said->text);
    snprintf(said->text + used, sizeof said->text - used, "%s", words);
}

static const char *const cause_words[CPROF_CAUSES] = {
    [CPROF_CAUSE_THREAD_ENDED] = "came after the last sample of a thread or process, which for a "
                                 "short one is most of its life.",
    [CPROF_CAUSE_SIGNAL_BLOCKED] = "passed while the program had the sampling signal blocked.",
    [CPROF_CAUSE_SIGNAL_TAKEN] = "passed after the program took the sampling signal for itself.",
    [CPROF_CAUSE_NO_TIMER] = "was in threads that got no timer, as too many signals were queued. "
                             "Raise ulimit -i.",
    [CPROF_CAUSE_SANDBOX] = "passed under a sandbox that forbids what sampling needs.",
    [CPROF_CAUSE_TURNED_OFF] = "passed while CPROF_HZ was 0.",
    [CPROF_CAUSE_WALL_THREAD] = "was cprof's own, in the thread that samples wall time. A lower "
                                "CPROF_HZ makes it less.",
    [CPROF_CAUSE_BETWEEN_TICKS] = "fell between the kernel's ticks, when no timer can fire: the "
                                  "program ran in step with them, or the machine was busy.",
    [CPROF_CAUSE_IN_KERNEL] = "was in the kernel, as for page faults and system calls, at moments "
                              "when no tick came.",
    [CPROF_CAUSE_THROTTLED] = "passed while the kernel held the counter back for interrupting too "
                              "often. Sample less often, or raise "
                              "kernel.perf_event_max_sample_rate.",
    [CPROF_CAUSE_MULTIPLEXED] = "passed while other events had the processor's counters, or on "
                                "cores that lack this one. Record fewer counters at once."};

/* Completes "...had no counter: ". */
static const char *counter_obstacle(uint64_t error)
{
    switch (error) {
    case EAGAIN:
        return "each takes two pages of locked memory. Raise ulimit -l or "
               "kernel.perf_event_mlock_kb.";
    case EACCES:
    case EPERM:
        return "perf_event_open is not permitted, by kernel.perf_event_paranoid or by the "
               "container's seccomp filter.";
    case ECANCELED:
        return "perf_event_open is not permitted by the process's seccomp filter, or may not be: "
               "under one, cprof tries it only if CPROF_HZ is above 250.";
    case EBUSY:
        return "other events had the processor's counters all the time.";
    case EADDRINUSE:
        return "the program handles SIGURG, and CPROF_SIGNAL is a real-time signal. Use another.";
    case EMFILE:
        return "no descriptor could be opened. Raise ulimit -n.";
    default:
        return "the kernel has none to give.";
    }
}

static void advise_signal(struct words_so_far *said, uint64_t detail)
{
    if (detail > SPARE_SIGNALS) {
        say(said, " It leaves no other signal free.");
    } else if (detail) {
        say(said, " Set CPROF_SIGNAL=");
        say(said, spare_signals[detail - 1].name);
        say(said, ".");
    }
}

static void advise_counter(struct words_so_far *said, const struct profile *profile, uint32_t id,
                           const char *setting)
{
    const struct shortfall refused = profile_shortfall(profile, id, SHORTFALL_NO_COUNTER);
    if (refused.amount) {
        say(said, " There was no counter to sample between ticks: ");
        say(said, counter_obstacle(refused.detail));
    } else {
        say(said, " Where perf_event_open is permitted, ");
        say(said, setting);
        say(said, " samples between ticks.");
    }
}

static void advise(struct words_so_far *said, const struct profile *profile, struct shortfall row)
{
    enum { FINE_PERIOD_NS = 100000 };
    if (row.cause == CPROF_CAUSE_SIGNAL_BLOCKED || row.cause == CPROF_CAUSE_SIGNAL_TAKEN)
        advise_signal(said, profile->events.items[row.event].is_time ? row.detail : 0);
    else if (row.cause == CPROF_CAUSE_BETWEEN_TICKS)
        advise_counter(said, profile, row.event, "CPROF_HZ=1000");
    else if (row.cause == CPROF_CAUSE_THREAD_ENDED &&
             row.amount > profile->events.items[row.event].expected / 20 &&
             profile->events.items[row.event].period > FINE_PERIOD_NS)
        advise_counter(said, profile, row.event, "CPROF_HZ=10000");
}

static void say_part(struct words_so_far *said, uint64_t part, uint64_t whole, const char *words)
{
    say(said, " ");
    say(said, part >= whole - whole / 20 ? "It" : percent_text((double)part / (double)whole).text);
    say(said, part >= whole - whole / 20 ? " " : " of it ");
    say(said, words);
}

static size_t count_endings(const struct profile *profile, enum ending ending)
{
    size_t count = 0;
    for (size_t i = 0; i < profile->processes.count; i++)
        count += profile->processes.items[i].ended == ending;
    return count;
}

/* A sentence for each cause that matters. */
static struct words_so_far causes_of(const struct profile *profile, uint32_t id)
{
    const uint64_t whole = profile->events.items[id].unsampled;
    struct words_so_far said = {""};
    uint64_t rest = whole;
    for (uint64_t cause = 0; cause < CPROF_CAUSES; cause++) {
        const struct shortfall row = profile_shortfall(profile, id, cause);
        rest -= row.amount < rest ? row.amount : rest;
        if (row.amount > whole / 10) {
            say_part(&said, row.amount, whole, cause_words[cause]);
            advise(&said, profile, row);
        }
    }
    if (rest > whole / 10)
        say_part(&said, rest, whole,
                 rest < whole && count_endings(profile, ENDED_EXIT) == profile->processes.count
                     ? "was used by threads as they started or ended, or by ones that cprof did "
                       "not see."
                     : "has no recorded cause.");
    return said;
}

static bool any_waited(const struct profile *profile)
{
    for (size_t i = 0; i < profile->processes.count; i++)
        if (profile->processes.items[i].flags & CPROF_PROCESS_WAITED)
            return true;
    return false;
}

static bool any_damaged(const struct profile *profile)
{
    for (size_t i = 0; i < profile->processes.count; i++)
        if (profile->processes.items[i].is_damaged)
            return true;
    return false;
}

/* Whether a timer ran throughout, as far as is known, and only chance kept it from firing. */
static bool was_left_to_chance(const struct profile *profile, uint32_t id)
{
    for (uint64_t cause = 0; cause < CPROF_CAUSES; cause++)
        if (cause != CPROF_CAUSE_THREAD_ENDED && cause != CPROF_CAUSE_WALL_THREAD &&
            profile_shortfall(profile, id, cause).amount > profile->events.items[id].unsampled / 2)
            return false;
    return true;
}

static void explain_no_samples(struct profile *profile, uint32_t id)
{
    const struct event *cpu = &profile->events.items[id];
    const struct number_text used = duration_text(event_value(cpu, cpu->expected));
    const uint64_t wall_ns = profile->summary.wall_ns, cpu_ns = profile->summary.cpu_ns;
    const bool by_chance = was_left_to_chance(profile, id);
    if (!cpu->period)
        profile_note(profile, "sampling-off", "No time was sampled, because CPROF_HZ was 0.");
    else if (any_damaged(profile))
        profile_note(profile, "unsampled", "No CPU samples are in what is left of the profile.");
    else if (!cpu_ns && !count_endings(profile, ENDED_EXIT))
        profile_note(profile, "unsampled",
                     "No CPU samples were taken, and the CPU time is not known: it is written at "
                     "a sample, or when the process ends by itself.");
    else if (by_chance && any_waited(profile) && wall_ns / 5 > cpu->period && wall_ns / 10 > cpu_ns)
        profile_note(
            profile, "only-waited",
            "No CPU samples: the program slept or waited for nearly all of its %s, and used "
            "%s of CPU time. To see where it waits, %s.",
            duration_text(event_value(cpu, wall_ns)).text, used.text,
            profile_event(profile, "blocked") == NO_ID ? "run with CPROF_EVENTS=cpu,wall"
                                                       : "use --blocked");
    else if (by_chance && cpu->expected / 3 <= cpu->period)
        profile_note(
            profile, "too-short",
            "No CPU samples: the run was too short, with %s of CPU time and a sample every "
            "%s. Give it more work, or sum many runs.",
            used.text, duration_text(event_value(cpu, cpu->period)).text);
    else
        profile_note(profile, "unsampled", "No CPU samples were taken in %s of CPU time.%s",
                     used.text, causes_of(profile, id).text);
}

static void explain_cpu(struct profile *profile, uint32_t id)
{
    const struct event *cpu = &profile->events.items[id];
    const uint64_t achieved = event_achieved_period(cpu);
    /* Each thread's last, partial period is hit or missed by chance. */
    const double chance = 3 * square_root((double)profile->summary.threads) * (double)cpu->period;
    if ((double)cpu->unsampled > chance && cpu->unsampled > cpu->expected / 20)
        profile_note(profile, "unsampled",
                     "%s of CPU time (%s) was not sampled, and is in no function's figures.%s",
                     duration_text(event_value(cpu, cpu->unsampled)).text,
                     percent_text((double)cpu->unsampled / (double)cpu->expected).text,
                     causes_of(profile, id).text);
    const uint64_t in_step = profile_shortfall(profile, id, SHORTFALL_IN_STEP).amount;
    const struct shortfall refused = profile_shortfall(profile, id, SHORTFALL_NO_COUNTER);
    if (in_step > cpu->total.value / 10) {
        struct words_so_far advice = {""};
        advise_counter(&advice, profile, id, "CPROF_HZ=1000");
        profile_note(
            profile, "in-step",
            "For %s of its CPU time the program ran in step with the kernel's ticks: by "
            "the clock, or in short bursts on a busy machine. The samples saw the same few "
            "points of each round, so times within a round may be far outside their "
            "errors.%s",
            percent_text((double)in_step / (double)cpu->total.value).text, advice.text);
    } else if (refused.amount && cpu->period && achieved / 2 > cpu->period) {
        profile_note(
            profile, "no-counter", "Samples came every %s, not every %s, for lack of a counter: %s",
            duration_text(event_value(cpu, achieved)).text,
            duration_text(event_value(cpu, cpu->period)).text, counter_obstacle(refused.detail));
    }
}

static void explain_counter(struct profile *profile, uint32_t id)
{
    const struct event *event = &profile->events.items[id];
    const struct shortfall refused = profile_shortfall(profile, id, SHORTFALL_NO_COUNTER);
    const double whole = (double)event->total.value + (double)event->unsampled;
    if (event->unsampled > event->total.value / 50 && event->unsampled / 3 > event->period)
        profile_note(profile, "unsampled",
                     "About %s of %s was not sampled, and is in no function's figures.%s",
                     percent_text((double)event->unsampled / whole).text, event->name,
                     causes_of(profile, id).text);
    if (refused.amount)
        profile_note(profile, "no-counter", "Threads with no counter for %s: %s. The reason: %s",
                     event->name, count_text(refused.amount).text,
                     counter_obstacle(refused.detail));
}

void explain_sampling(struct profile *profile)
{
    /* Part of a run has no clocks to compare its samples with. */
    if (profile_has_note(profile, "during"))
        return;
    for (uint32_t id = 0; id < profile->events.count; id++) {
        if (!profile->events.items[id].is_time)
            explain_counter(profile, id);
        else if (id == profile_event(profile, "cpu") && profile->events.items[id].total.hits)
            explain_cpu(profile, id);
        else if (id == profile_event(profile, "cpu") && profile->summary.clocks_known)
            explain_no_samples(profile, id);
    }
}
