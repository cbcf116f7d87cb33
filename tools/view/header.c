#include "view/header.h"
#include "base/escape.h"
#include "profile/analysis/overhead.h"
#include "view/measures.h"

enum { LABEL_WIDTH = 10, ARGUMENTS_SHOWN = 24 };

/* Each line is gathered in `text`, then printed beside its label. */
struct header {
    struct output *out;
    const struct request *request;
    size_t label_width;
    struct output text;
};

static void print_line(struct header *header, enum tone tone, const char *label)
{
    put_toned(header->out, &header->request->style, tone, label);
    put_repeated(header->out, ' ', header->label_width - strlen(label));
    put_wrapped(header->out, &header->request->style, output_text(&header->text),
                header->label_width);
    header->text.size = 0;
}

static void put_counted(struct output *out, uint64_t count, const char *one, const char *many)
{
    put_format(out, "%s %s", count_text(count).text, count == 1 ? one : many);
}

static struct number_text clock_text(uint64_t ns)
{
    return duration_text((double)ns / 1e9);
}

/* The one with hooks and most CPU time: the real program rather than its wrapper. */
static const struct process *main_process(const struct profile *profile)
{
    const struct process *best = NULL;
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        int hooked = best ? COMPARE(process->hooks != 0, best->hooks != 0) : 1;
        if (hooked > 0 || (hooked == 0 && process->cpu_ns > best->cpu_ns))
            best = process;
    }
    return best;
}

void put_command(struct output *out, const struct profile *profile)
{
    const struct process *process = main_process(profile);
    for (size_t i = 0; process && i < process->command.count; i++) {
        if (i == ARGUMENTS_SHOWN) {
            put_string(out, "... ");
            break;
        }
        put_shell_word(out, process_argument(profile, process, i));
        put_char(out, ' ');
    }
    size_t others = 0;
    for (size_t i = 0; i < profile->processes.count; i++)
        others +=
            &profile->processes.items[i] != process && !profile->processes.items[i].lends_time;
    if (others) {
        put_string(out, "(and ");
        put_counted(out, others, "other process)", "other processes)");
    }
}

static void put_endings(struct output *out, const struct profile *profile)
{
    enum { IN_SNAPSHOT = ENDED_UNFINISHED + 1, REPLACED };
    static const char *const words[] = {[ENDED_EXIT] = "finished",
                                        [ENDED_RUNNING] = "still running",
                                        [ENDED_UNFINISHED] = "unfinished",
                                        [IN_SNAPSHOT] = "in a snapshot",
                                        [REPLACED] = "replaced by exec"};
    size_t counts[COUNT_OF(words)] = {0};
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        counts[process->is_snapshot    ? IN_SNAPSHOT
               : process->was_replaced ? REPLACED
                                       : (int)process->ended]++;
    }
    const char *before = "; processes: ";
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (counts[i] && counts[i] == profile->processes.count) {
            put_format(out, ", %s", words[i]);
        } else if (counts[i]) {
            put_format(out, "%s%s %s", before, count_text(counts[i]).text, words[i]);
            before = ", ";
        }
}

static void put_run(struct output *out, const struct profile *profile)
{
    const struct summary *summary = &profile->summary;
    put_format(out, "%s wall, %s CPU, ", clock_text(summary->wall_ns).text,
               clock_text(summary->cpu_ns).text);
    if (summary->paused_ns && !summary->paused_unknown)
        put_format(out, "recording paused for %s, ", clock_text(summary->paused_ns).text);
    put_counted(out, summary->threads, "thread", "threads");
    put_endings(out, profile);
    bool is_since = false;
    for (size_t i = 0; i < profile->processes.count; i++)
        is_since |= profile->processes.items[i].was_subtracted;
    if (is_since)
        put_string(out, "; all figures are since the snapshot");
    if (summary->time_is_borrowed)
        put_string(out, "; times are those of --time-from");
}

static void put_calls(struct output *out, const struct summary *summary)
{
    put_string(out, summary->inexact_functions ? "≥" : "");
    put_string(out, summary->calls_known ? count_text(summary->calls).text : "not counted");
    const char *before = ", counted by ";
    for (unsigned bit = 0; summary->calls_known && hook_name(bit); bit++)
        if (summary->hooks >> bit & 1) {
            put_format(out, "%s%s", before,
                       1U << bit == CPROF_HOOKS_PATCH ? "patching the code" : hook_name(bit));
            before = " and ";
        }
}

static void put_event(struct output *out, const struct event *event)
{
    struct number_text total = event_text(event, event_value(event, event->total.value));
    if (event->exact) {
        put_format(out, "%s, exact", total.text);
        return;
    }
    if (!event->total.hits) {
        put_string(out, event->period ? "no samples" : "not sampled");
        return;
    }
    put_format(out, "%s in ", total.text);
    put_counted(out, event->total.hits, "sample", "samples");
    double asked = event_value(event, event->period);
    put_format(out, ", one every %s", event_text(event, asked).text);
    /* A timer cannot beat the kernel's tick; then each sample stands for several periods. */
    double achieved = event_value(event, event_achieved_period(event));
    if (achieved > asked * 1.25)
        put_format(out, " asked for and every %s achieved", event_text(event, achieved).text);
    if (event->overhead.value)
        put_format(out, "; %s (%s) was cprof's overhead",
                   event_text(event, event_value(event, event->overhead.value)).text,
                   percent_text((double)event->overhead.value / (double)event->total.value).text);
}

static void print_events(struct header *header, const struct profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        put_event(&header->text, &profile->events.items[i]);
        print_line(header, TONE_STRONG, profile->events.items[i].name);
    }
    for (size_t i = 0; i < profile->missing_events.count; i++) {
        put_format(&header->text, "unavailable: %s", profile->missing_events.items[i].unavailable);
        print_line(header, TONE_WARM, profile->missing_events.items[i].name);
    }
    if (overhead_is_large(profile) && !request_view(header->request, "overhead")) {
        put_string(&header->text,
                   "large enough to distort the times; --overhead shows how to cut it");
        print_line(header, TONE_WARM, "Overhead");
    }
}

static size_t widest_label(size_t width, const struct event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strlen(events[i].name) + 2 > width)
            width = strlen(events[i].name) + 2;
    return width;
}

void print_header(struct output *out, const struct request *request)
{
    const struct profile *profile = request->profile;
    size_t width = widest_label(LABEL_WIDTH, profile->events.items, profile->events.count);
    width = widest_label(width, profile->missing_events.items, profile->missing_events.count);
    struct header header = {out, request, width, {0}};

    put_command(&header.text, profile);
    if (header.text.size)
        print_line(&header, TONE_STRONG, "Command");
    if (profile->summary.clocks_known) {
        put_run(&header.text, profile);
        print_line(&header, TONE_STRONG, "Run");
    }
    put_calls(&header.text, &profile->summary);
    print_line(&header, TONE_STRONG, "Calls");
    print_events(&header, profile);
    if (profile->base) {
        put_command(&header.text, profile->base);
        print_line(&header, TONE_STRONG, "Base");
    }
    for (size_t i = 0; i < profile->notes.count; i++) {
        put_string(&header.text, profile->notes.items[i].message);
        print_line(&header, TONE_WARM, "Note");
    }
    output_free(&header.text);
}
