/* json_run.c: the sections of the JSON report that describe the run rather than its functions. */
#include "export/json_sections.h"
#include "profile/shortfalls.h"

static const double ns_per_second = 1e9;

static void write_summary_figures(struct json *json, const struct summary *summary)
{
    json_known_count(json, "calls", summary->calls, summary->calls_known);
    if (summary->calls_known)
        json_bool(json, "calls_exact", !summary->inexact_functions);
    else
        json_null(json, "calls_exact");
    json_count(json, "threads", summary->threads);
    json_known_number(json, "paused_seconds", (double)summary->paused_ns / ns_per_second,
                      summary->clocks_known && !summary->paused_unknown);
    json_known_number(json, "wall_seconds", (double)summary->wall_ns / ns_per_second,
                      summary->clocks_known);
    json_known_number(json, "cpu_seconds", (double)summary->cpu_ns / ns_per_second,
                      summary->clocks_known);
}

static void write_summary(struct json *json, const struct profile *profile)
{
    json_open(json, "summary", '{');
    write_summary_figures(json, &profile->summary);
    if (profile->base) {
        json_open(json, "base", '{');
        write_summary_figures(json, &profile->base->summary);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static void write_process(struct json *json, const struct profile *profile,
                          const struct process *process)
{
    json_open(json, NULL, '{');
    json_count(json, "pid", process->pid);
    json_string(json, "host", process->host);
    json_open(json, "command", '[');
    for (size_t i = 0; i < process->command.count; i++)
        json_string(json, NULL, process_argument(profile, process, i));
    json_close(json, ']');
    json_open(json, "hooks", '[');
    for (unsigned bit = 0; hook_name(bit); bit++)
        if (process->hooks >> bit & 1)
            json_string(json, NULL, hook_name(bit));
    json_close(json, ']');
    json_string(json, "ended", ending_name(process->ended));
    json_count(json, "parent_pid", process->parent_pid);
    json_close(json, '}');
}

static void write_causes(struct json *json, const struct profile *profile,
                         const struct event *event)
{
    json_open(json, "unsampled_causes", '{');
    for (enum cprof_cause cause = 0; cause < CPROF_CAUSES; cause++) {
        const uint32_t id = (uint32_t)(event - profile->events.items);
        const uint64_t amount = profile_shortfall(profile, id, cause).amount;
        if (amount)
            json_event_value(json, cause_name(cause), event, amount);
    }
    json_close(json, '}');
}

static void write_event(struct json *json, const struct profile *profile, const struct event *event)
{
    static const char *const figures[] = {"period", "samples", "total", "overhead", "unsampled"};
    json_open(json, NULL, '{');
    json_string(json, "name", event->name);
    json_string(json, "unit", event->unit);
    json_bool(json, "available", !event->unavailable);
    if (event->unavailable) {
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            json_null(json, figures[i]);
        json_string(json, "reason", event->unavailable);
    } else {
        json_event_value(json, "period", event, event->period);
        json_count(json, "samples", event->total.hits);
        json_event_value(json, "total", event, event->total.value);
        json_event_value(json, "overhead", event, event->overhead.value);
        json_event_value(json, "unsampled", event, event->unsampled);
        write_causes(json, profile, event);
        json_bool(json, "exact", event->exact);
    }
    json_close(json, '}');
}

void json_run(struct json *json, const struct profile *profile)
{
    write_summary(json, profile);
    json_open(json, "processes", '[');
    for (size_t i = 0; i < profile->processes.count; i++)
        write_process(json, profile, &profile->processes.items[i]);
    json_close(json, ']');
    json_open(json, "events", '[');
    for (size_t i = 0; i < profile->events.count; i++)
        write_event(json, profile, &profile->events.items[i]);
    for (size_t i = 0; i < profile->missing_events.count; i++)
        write_event(json, profile, &profile->missing_events.items[i]);
    json_close(json, ']');
}

void json_images(struct json *json, const struct request *request)
{
    const struct profile *profile = request->profile;
    json_open(json, "images", '[');
    for (size_t i = 0; i < profile->image_uses.count; i++) {
        const struct image_use *use = &profile->image_uses.items[i];
        if (!request->selection->image_matches[use->image])
            continue;
        json_open(json, NULL, '{');
        json_string(json, "program",
                    use->program == NO_ID ? NULL : profile->images.items[use->program].path);
        json_string(json, "path", profile->images.items[use->image].path);
        json_measure(json, "self", profile, use->self, true);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void json_threads(struct json *json, const struct profile *profile)
{
    json_open(json, "threads", '[');
    for (size_t i = 0; i < profile->threads.count; i++) {
        const struct thread *thread = &profile->threads.items[i];
        json_open(json, NULL, '{');
        json_count(json, "pid", profile->processes.items[thread->process].pid);
        json_count(json, "tid", thread->tid);
        json_string(json, "name", thread->name);
        json_known_count(json, "calls", thread->calls, thread->calls_known);
        json_measure(json, "self", profile, thread->self, thread_was_timed(profile, thread));
        json_count(json, "threads", thread->threads);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_notes(struct json *json, const struct note *notes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        json_open(json, NULL, '{');
        json_string(json, "code", notes[i].code);
        json_string(json, "message", notes[i].message);
        json_close(json, '}');
    }
}

void json_notes(struct json_report *report)
{
    const struct profile *profile = report->request->profile;
    json_open(&report->json, "notes", '[');
    write_notes(&report->json, profile->notes.items, profile->notes.count);
    write_notes(&report->json, report->notes.items, report->notes.count);
    json_close(&report->json, ']');
}
