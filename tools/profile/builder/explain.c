/* explain.c: notes on the profile as a whole: why it is empty, and what it misses. They follow from
 * the figures, so a merged file does not store them. */
#include "base/number_text.h"
#include "base/square_root.h"
#include "profile/builder/builder_state.h"

#include <string.h>

static void explain_endings(struct profile *profile)
{
    size_t running = 0, unfinished = 0;
    bool paused = false;
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        running += process->ended == ENDED_RUNNING;
        unfinished +=
            process->ended == ENDED_UNFINISHED && !process->is_snapshot && !process->was_replaced;
        paused |= process->flags & CPROF_PROCESS_PAUSED;
    }
    const size_t all = profile->processes.count;
    if (running && all == 1)
        profile_note(profile, "running",
                     "The process is still running: this is its profile so far.");
    else if (running)
        profile_note(profile, "running", "Still running: %zu of the %zu processes.", running, all);
    if (unfinished && all == 1)
        profile_note(
            profile, "unfinished",
            "The process did not finish: it was killed, crashed, or called _exit or exec, or "
            "this is a copy taken while it ran. Calls count up to that moment.");
    else if (unfinished)
        profile_note(
            profile, "unfinished",
            "%zu of the %zu processes did not finish (killed, crashed, _exit or exec). Their "
            "calls count up to that moment.",
            unfinished, all);
    if (paused && !profile->functions.count)
        profile_note(profile, "paused",
                     "Recording was paused, and nothing ran while it was on. "
                     "Call cprof_resume(), or send the CPROF_TOGGLE signal.");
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

static void explain_no_samples(struct profile *profile, const struct event *cpu)
{
    const struct number_text used = duration_text(event_value(cpu, cpu->expected));
    const struct number_text period = duration_text(event_value(cpu, cpu->period));
    const uint64_t wall_ns = profile->summary.wall_ns, cpu_ns = profile->summary.cpu_ns;
    if (!cpu->period)
        profile_note(profile, "sampling-off", "No time was sampled, because CPROF_HZ was 0.");
    else if (any_damaged(profile))
        profile_note(profile, "unsampled", "No CPU samples are in what is left of the profile.");
    else if (any_waited(profile) && wall_ns / 5 > cpu->period && wall_ns / 10 > cpu_ns)
        profile_note(
            profile, "only-waited",
            "No CPU samples: the program slept or waited for nearly all of its %s, and used "
            "%s of CPU time. To see where it waits, run with CPROF_EVENTS=cpu,wall.",
            duration_text(event_value(cpu, wall_ns)).text, used.text);
    else if (cpu->expected / 3 <= cpu->period)
        profile_note(
            profile, "too-short",
            "No CPU samples: the run was too short, with %s of CPU time and a sample every "
            "%s. Give it more work, or sum many runs.",
            used.text, period.text);
    else
        profile_note(
            profile, "unsampled",
            "No CPU samples were taken in %s of CPU time: the threads were short, or blocked "
            "the sampling signal. CPROF_SIGNAL picks another.",
            used.text);
}

static void explain_cpu(struct profile *profile, const struct event *cpu)
{
    if (!cpu->total.hits) {
        if (profile->summary.clocks_known)
            explain_no_samples(profile, cpu);
        return;
    }
    /* Each thread's last, partial period is hit or missed by chance. */
    const double chance = 3 * square_root((double)profile->summary.threads) * (double)cpu->period;
    if ((double)cpu->unsampled > chance && cpu->unsampled > cpu->expected / 20)
        profile_note(
            profile, "unsampled",
            "%s of CPU time (%s) was not sampled, and is in no function's figures: threads "
            "were shorter than a kernel tick, or blocked or took the sampling signal.",
            duration_text(event_value(cpu, cpu->unsampled)).text,
            percent_text((double)cpu->unsampled / (double)cpu->expected).text);
}

void explain_profile(struct profile *profile)
{
    explain_endings(profile);
    if (!profile->summary.hooks && profile->processes.count)
        profile_note(profile, "no-hooks",
                     "No calls were counted. cprof-run --count counts them, with no rebuild.");
    explain_uncounted(profile);
    const uint32_t cpu = profile_event(profile, "cpu");
    if (cpu != NO_ID)
        explain_cpu(profile, &profile->events.items[cpu]);
    explain_stacks(profile);
}

bool note_is_derived(const struct note *note)
{
    static const char *const codes[] = {
        "running",          "unfinished",        "paused",
        "sampling-off",     "only-waited",       "too-short",
        "unsampled",        "no-thread",         "no-hooks",
        "wall-needs-hooks", "incomplete-stacks", "no-demangler",
        "program-unused",   "time-from",         "time-from-mismatch",
        "uncounted-code",   "other-runs",        "calls-inexact",
        "contexts-partial"};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strcmp(codes[i], note->code) == 0)
            return true;
    return false;
}
