#include "base/settings.h"

#include <sys/auxv.h>

#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"

struct settings settings;

static void add_variable(struct text *pattern, struct span name)
{
    const char *value = environment_value(name);
    if (!value) {
        char buffer[128];
        struct text shown = text_in(buffer, sizeof buffer);
        text_add_span(&shown, name);
        warn("CPROF_OUTPUT uses ", buffer, ", which is not set; it is left out of the name");
    }
    for (; value && *value; value++)
        text_add_span(pattern, *value == '%' ? span_of("%%") : (struct span){value, 1});
}

/* Variables are filled in now, so that a child that has changed them still writes beside its
 * parent. */
static bool read_output(struct span value)
{
    struct text output = text_in(settings.output, sizeof settings.output);
    while (value.length) {
        const char *start = value.start;
        const struct output_piece piece = parse_output_piece(&value);
        if (piece.kind == PIECE_INVALID)
            return false;
        if (piece.kind == PIECE_VARIABLE)
            add_variable(&output, piece.text);
        else
            text_add_span(&output, (struct span){start, (size_t)(value.start - start)});
    }
    return !output.overflowed;
}

static bool read_hz(struct span value)
{
    uint64_t hz;
    if (!parse_number(value, MAX_HZ, &hz))
        return false;
    settings.periods[CPROF_EVENT_CPU] = settings.periods[CPROF_EVENT_WALL] =
        hz ? NS_PER_SECOND / hz : 0;
    return true;
}

static bool read_events(struct span value)
{
    settings.events = 0;
    while (value.length) {
        const struct span item = span_trim(span_split(&value, ','));
        const struct event_choice choice = parse_event(item);
        if (!item.length)
            continue;
        if (!choice.is_valid)
            return false;
        settings.events |= 1U << choice.kind;
        if (choice.kind == CPROF_EVENT_HEAP_LIVE)
            settings.events |= 1U << CPROF_EVENT_HEAP;
        const uint64_t usual = event_type(choice.kind)->default_period;
        if (usual)
            settings.periods[choice.kind] = choice.period ? choice.period : usual;
    }
    return settings.events != 0;
}

static bool read_megabytes(struct span value, uint64_t *bytes)
{
    uint64_t megabytes;
    if (!parse_number(value, MAX_MEGABYTES, &megabytes))
        return false;
    *bytes = megabytes << 20;
    return true;
}

static bool read_stacks_mb(struct span value)
{
    return read_megabytes(value, &settings.stacks_bytes);
}

static bool read_timeline_mb(struct span value)
{
    return read_megabytes(value, &settings.timeline_bytes);
}

static bool read_room_mb(struct span value)
{
    uint64_t megabytes;
    if (!parse_number(value, MAX_MEGABYTES, &megabytes))
        return false;
    settings.room_bytes = megabytes << 20;
    return true;
}

static bool read_signal(struct span value)
{
    settings.sampling_signal = parse_signal(value);
    return settings.sampling_signal != 0;
}

static bool read_toggle(struct span value)
{
    const int number = parse_signal(value);
    settings.toggle_signal = number == settings.sampling_signal ? 0 : number;
    return settings.toggle_signal || span_is(value, "none");
}

static bool read_libcalls(struct span value)
{
    return parse_switch(value, &settings.libcalls);
}

static bool read_latency(struct span value)
{
    settings.latency = value;
    return true;
}

static bool read_count(struct span value)
{
    bool all = false;
    const bool is_switch = parse_switch(value, &all);
    struct text count = text_in(settings.count, sizeof settings.count);
    text_add_span(&count, is_switch ? span_of(all ? "1" : "") : value);
    return !count.overflowed;
}

static bool read_contexts(struct span value)
{
    return parse_switch(value, &settings.contexts);
}

static bool read_lean(struct span value)
{
    return parse_switch(value, &settings.lean);
}

static bool read_paused(struct span value)
{
    return parse_switch(value, &settings.paused);
}

static bool read_unwind(struct span value)
{
    return parse_switch(value, &settings.unwind);
}

static bool read_run(struct span value)
{
    return span_number(value, 16, &settings.run_id);
}

#define TIME_USAGE(least) ""
#define HEAP_USAGE(least) ""
#define COUNTER_USAGE(least) "[:N] (N from " #least ")"
#define EVENT_USAGE(kind, name, form, period, least, ...) name form##_USAGE(least) ", "

static const struct variable {
    const char *name;
    bool (*read)(struct span value);
    const char *fallback, *expected;
} variables[] = {
    {"CPROF_OUTPUT", read_output, DEFAULT_OUTPUT, "a path, with only %p, %h, %e, %q{VAR} and %%"},
    {"CPROF_HZ", read_hz, "250", "a whole number from 0 to 100000"},
    {"CPROF_EVENTS", read_events, "cpu",
     "a list of " CPROF_EVENT_TABLE(EVENT_USAGE) "separated by commas"},
    {"CPROF_STACKS_MB", read_stacks_mb, "256", "a whole number of megabytes"},
    {"CPROF_ROOM_MB", read_room_mb, "256", "a whole number of megabytes"},
    {"CPROF_TIMELINE_MB", read_timeline_mb, "1", "a whole number of megabytes"},
    {"CPROF_SIGNAL", read_signal, "PROF", "a spare signal, such as VTALRM, USR2 or RTMIN+3"},
    {"CPROF_TOGGLE", read_toggle, "none", "a spare signal, such as USR2, other than CPROF_SIGNAL"},
    {"CPROF_COUNT", read_count, "0", "0, 1 or a list of globs separated by commas"},
    {"CPROF_LATENCY", read_latency, "", "a list of globs separated by commas"},
    {"CPROF_LIBCALLS", read_libcalls, "0", "0 or 1"},
    {"CPROF_CONTEXTS", read_contexts, "0", "0 or 1"},
    {"CPROF_LEAN", read_lean, "0", "0 or 1"},
    {"CPROF_PAUSED", read_paused, "0", "0 or 1"},
    {"CPROF_UNWIND", read_unwind, "1", "0 or 1"},
    {"CPROF_RUN", read_run, "0", "a hexadecimal run id"},
};

void settings_read(void)
{
    const bool privileged = getauxval(AT_SECURE);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const struct variable *variable = &variables[i];
        const char *given = privileged ? NULL : environment_value(span_of(variable->name));
        const struct span value = span_trim(span_of(given ? given : ""));
        if (value.length && variable->read(value))
            continue;
        variable->read(span_of(variable->fallback));
        if (value.length)
            warn(variable->name, "=", given, " is not ", variable->expected, "; using ",
                 variable->fallback);
    }
}
