/* process_losses.c: words what the runtime lost, and what the file lacks. */
#include "base/number_text.h"
#include "profile/files/process_reader.h"
#include "profile/files/process_writer.h"

static const struct {
    const char *code, *counted, *advice; /* With `counted`, the note gives the number. */
} losses[CPROF_LOSS_SLOTS] = {
    [CPROF_LOSS_CALLS] = {"calls-lost", "Calls not counted", "The runtime had no memory for them."},
    [CPROF_LOSS_SAMPLES] = {"samples-lost", "Samples not kept",
                            "The runtime had no memory for them."},
    [CPROF_LOSS_EARLY_CALLS] = {"early-calls", "Calls not counted",
                                "They came before the C library was ready, as in ifunc resolvers."},
    [CPROF_LOSS_SIGNAL_TAKEN] =
        {"signal-taken", NULL,
         "The program took the sampling signal for itself, so time was not sampled from then on. "
         "Counts are unaffected."},
    [CPROF_LOSS_SIGNAL_BLOCKED] = {"signal-blocked", "Samples dropped",
                                   "They fell due while the sampling signal was blocked, and their "
                                   "time is in no function."},
    [CPROF_LOSS_TIMERS] = {"no-timer", "Threads not sampled",
                           "The kernel gave them no timer or counter. Counts are unaffected."},
    [CPROF_LOSS_STACK_SWITCHES] = {"stack-switches", "Switches between stacks",
                                   "Each function's calls are exact, but near a switch callers, "
                                   "call_seqs and totals are approximate."},
    [CPROF_LOSS_HEAP_UNSEEN] =
        {"heap-unseen", "Allocators whose code could not be changed",
         "Calls that reach them through the loader's tables are seen. The heap figures leave out "
         "the rest: the loader's own, and direct calls within the allocator's image."},
    [CPROF_LOSS_WAITS_UNSEEN] = {"waits-unseen", "Wall samples without a whole stack",
                                 "/proc would not say where their threads waited, as in a process "
                                 "that has changed its user, so only hooks could place them."},
    [CPROF_LOSS_LIBCALLS] =
        {"libcalls-lost", "Imported functions whose calls were not counted",
         "The program or a library stores or passes on their addresses, or their callers could "
         "not be patched. Any such calls are missing from this report."},
};

bool has_lost_calls(const struct cprof_process *process)
{
    return process->losses[CPROF_LOSS_FILE_GROWTH] || process->losses[CPROF_LOSS_CALLS];
}

static void note_runtime_losses(const struct process_reader *reader, struct profile *profile)
{
    const char *path = reader->file->path;
    for (size_t kind = 0; kind < CPROF_LOSS_SLOTS; kind++) {
        const uint64_t count = reader->process.losses[kind];
        if (!count)
            continue;
        if (kind == CPROF_LOSS_FILE_GROWTH)
            note_growth_failure(profile, reader->file);
        else if (!losses[kind].code)
            profile_note(profile, "unknown-loss",
                         "%s: Something was lost that only a newer cprof-report can name.", path);
        else if (losses[kind].counted)
            profile_note(profile, losses[kind].code, "%s: %s: %s. %s", path, losses[kind].counted,
                         count_text(count).text, losses[kind].advice);
        else
            profile_note(profile, losses[kind].code, "%s: %s", path, losses[kind].advice);
    }
}

void note_losses(const struct process_reader *reader)
{
    struct profile *profile = builder_profile(reader->builder);
    const struct profile_file *file = reader->file;
    /* A live file changes while it is read, and the next reading will have the rest. */
    const bool is_settled = !file->is_locked || reader->process.state != CPROF_STATE_STARTED;
    note_runtime_losses(reader, profile);
    note_confinement(profile, file);
    /* A file that could not grow is short for a reason that has been given. */
    const bool may_be_damaged = is_settled && !reader->process.losses[CPROF_LOSS_FILE_GROWTH];
    if (file->ends_early && may_be_damaged)
        profile_note(profile, "truncated",
                     "%s ends early: it was cut off or damaged, or copied while it grew. This is "
                     "what it holds.",
                     file->path);
    else if (reader->broken_references && may_be_damaged)
        profile_note(
            profile, "damaged",
            "%s refers to records that it lacks, so some calls, callers or stacks are unknown.",
            file->path);
    if (reader->lost_calls && is_settled)
        profile_note(profile, "calls-missing",
                     "%s: At least %s of the calls made are missing from the file.", file->path,
                     count_text(reader->lost_calls).text);
    if (reader->cut_samples)
        profile_note(profile, "stacks-cut",
                     "%s: Stacks of %s samples were cut short for lack of room, so some totals are "
                     "too low. Counts and self "
                     "figures are unaffected. Raise CPROF_STACKS_MB.",
                     file->path, count_text(reader->cut_samples).text);
    if (reader->unplaced_calls)
        profile_note(profile, "contexts-cut",
                     "%s: %s calls are in [more contexts], below their nearest known context, for "
                     "lack of room. Functions and arcs are unaffected. Raise CPROF_STACKS_MB.",
                     file->path, count_text(reader->unplaced_calls).text);
    if (reader->hooked_twice)
        profile_note(profile, "hooked-twice",
                     "Some functions, such as %s, were built with both -pg and "
                     "-finstrument-functions, so each of their "
                     "calls counts twice. Use only one of the two.",
                     reader->hooked_twice);
}
