/* html_run.c: what the page says of the run as a whole, and of how the report was narrowed. */
#include "base/escape.h"
#include "export/html_sections.h"
#include "profile/analysis/overhead.h"
#include "view/header.h"

void json_visible(struct json *json, const char *key, const char *text)
{
    char *escaped = text ? escaped_copy(text) : NULL;
    json_string(json, key, escaped);
    free(escaped);
}

void json_command(struct json *json, const struct profile *profile)
{
    struct output command = {0};
    put_command(&command, profile);
    json_string(json, "command", output_text(&command));
    output_free(&command);
}

static void write_summary(struct json *json, const struct profile *profile)
{
    const struct summary *summary = &profile->summary;
    json_open(json, "summary", '{');
    json_command(json, profile);
    json_open(json, "hooks", '[');
    for (unsigned bit = 0; hook_name(bit); bit++)
        if (summary->hooks >> bit & 1)
            json_string(json, NULL, hook_name(bit));
    json_close(json, ']');
    json_count(json, "processes", profile->processes.count);
    json_count(json, "threads", summary->threads);
    json_known_number(json, "wallSeconds", (double)summary->wall_ns / NS_PER_SECOND,
                      summary->clocks_known);
    json_known_number(json, "cpuSeconds", (double)summary->cpu_ns / NS_PER_SECOND,
                      summary->clocks_known);
    json_known_number(json, "pausedSeconds", (double)summary->paused_ns / NS_PER_SECOND,
                      !summary->paused_unknown);
    json_close(json, '}');
}

/* With those that the text report has in its header. */
static void write_notes(struct json *json, const struct profile *profile)
{
    json_open(json, "notes", '[');
    if (overhead_is_large(profile))
        json_string(json, NULL,
                    "cprof's overhead is large enough to distort the times; cprof-report "
                    "--overhead shows how to cut it.");
    bool is_since = false;
    for (size_t i = 0; i < profile->processes.count; i++)
        is_since |= profile->processes.items[i].was_subtracted;
    if (is_since)
        json_string(json, NULL, "All figures are since the snapshot that --since named.");
    for (size_t i = 0; i < profile->missing_events.count; i++) {
        const struct event *event = &profile->missing_events.items[i];
        char *note = format_string("%s is unavailable: %s", event->name, event->unavailable);
        json_visible(json, NULL, note);
        free(note);
    }
    for (size_t i = 0; i < profile->notes.count; i++)
        json_visible(json, NULL, profile->notes.items[i].message);
    json_close(json, ']');
}

static void put_options(struct output *out, const char *option, struct words values)
{
    for (size_t i = 0; i < values.count; i++) {
        put_format(out, " %s ", option);
        put_shell_word(out, values.items[i]);
    }
}

/* The options that left something out, as a user would type them. */
static void write_filters(struct json *json, const struct request *request)
{
    struct output text = {0};
    put_options(&text, "--thread", request->threads);
    put_options(&text, "--function", request->filter->functions);
    put_options(&text, "--image", request->filter->images);
    if (request->selection->functions.count < request->selection->matched)
        put_format(&text, " --top %zu", request->selection->functions.count);
    json_string(json, "filters", output_text(&text) + (text.size > 0));
    output_free(&text);
}

static void write_event(struct json *json, const struct event *event)
{
    json_open(json, NULL, '{');
    json_string(json, "name", event->name);
    json_string(json, "unit", event->unit);
    json_bool(json, "exact", event->exact);
    json_event_value(json, "period", event, event->period);
    json_event_value(json, "run", event, event->total.value - event->overhead.value);
    json_close(json, '}');
}

static void write_thread(struct json *json, const struct profile *profile,
                         const struct thread *thread)
{
    json_open(json, NULL, '{');
    json_visible(json, "name", thread->name);
    json_count(json, "tid", thread->tid);
    json_count(json, "pid", profile->processes.items[thread->process].pid);
    json_count(json, "threads", thread->threads);
    json_known_count(json, "calls", thread->calls, thread->calls_known);
    json_number(json, "cpuSeconds", (double)thread->cpu_ns / NS_PER_SECOND);
    JSON_COLUMN(json, "overhead", event, profile->events.count,
                json_event_value(json, NULL, &profile->events.items[event],
                                 profile_amount(profile, thread->overhead, event).value));
    json_close(json, '}');
}

void html_threads(struct json *json, const struct profile *profile)
{
    JSON_COLUMN(json, "threads", id, profile->threads.count,
                write_thread(json, profile, &profile->threads.items[id]));
}

void html_run(struct json *json, const struct request *request)
{
    const struct profile *profile = request->profile;
    write_summary(json, profile);
    write_notes(json, profile);
    write_filters(json, request);
    JSON_COLUMN(json, "events", id, profile->events.count,
                write_event(json, &profile->events.items[id]));
    html_threads(json, profile);
}
