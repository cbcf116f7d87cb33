#include "base/settings.h"

#include <sys/auxv.h>

#include "base/system.h"
#include "base/text.h"
#include "base/warn.h"
#include "file/output_path.h"

struct settings settings;

#define EVENT_TYPE(kind, name, form, period, least, ...) {name, period, least},
const struct event_type event_types[CPROF_EVENT_KINDS] = {CPROF_EVENT_TABLE(EVENT_TYPE)};

static bool parse_switch(struct span value, bool *on)
{
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_is(value, words[i])) {
            *on = i % 2;
            return true;
        }
    return false;
}

static int signal_number(struct span name)
{
    static const struct {
        const char *name;
        int number;
    } named[] = {{"hup", SIGHUP},   {"int", SIGINT},       {"quit", SIGQUIT},     {"usr1", SIGUSR1},
                 {"usr2", SIGUSR2}, {"alrm", SIGALRM},     {"term", SIGTERM},     {"urg", SIGURG},
                 {"xcpu", SIGXCPU}, {"vtalrm", SIGVTALRM}, {"stkflt", SIGSTKFLT}, {"prof", SIGPROF},
                 {"io", SIGIO},     {"winch", SIGWINCH},   {"pwr", SIGPWR}};
    uint64_t number = 0;
    span_skip(&name, "sig");
    const bool numeric = span_number(name, 10, &number);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (numeric ? number == (uint64_t)named[i].number : span_is(name, named[i].name))
            return named[i].number;
    const uint64_t first = (uint64_t)SIGRTMIN, last = (uint64_t)SIGRTMAX;
    if (span_is(name, "rtmin") || (span_skip(&name, "rtmin+") && span_number(name, 10, &number)))
        number += first;
    else if (span_is(name, "rtmax") ||
             (span_skip(&name, "rtmax-") && span_number(name, 10, &number)))
        number = last - number;
    else if (!numeric)
        return 0;
    return number >= first && number <= last ? (int)number : 0;
}

static bool read_output(struct span value)
{
    struct text output = text_in(settings.output, sizeof settings.output);
    if (output_pattern_read(value, &output))
        return true;
    output = text_in(settings.output, sizeof settings.output);
    text_add(&output, DEFAULT_OUTPUT);
    return false;
}

static bool read_hz(struct span value)
{
    uint64_t hz;
    if (!span_number(value, 10, &hz) || hz > MAX_HZ)
        return false;
    settings.periods[CPROF_EVENT_CPU] = settings.periods[CPROF_EVENT_WALL] =
        hz ? NS_PER_SECOND / hz : 0;
    return true;
}

static bool read_event(struct span item, struct settings *chosen)
{
    const struct span name = span_trim(span_split(&item, ':'));
    for (enum cprof_event_kind kind = 0; kind < CPROF_EVENT_KINDS; kind++) {
        const struct event_type *type = &event_types[kind];
        if (!span_is(name, type->name))
            continue;
        chosen->events |= 1U << kind;
        if (!type->default_period)
            return item.length == 0;
        uint64_t period = type->default_period;
        if (item.length && !span_number(span_trim(item), 10, &period))
            return false;
        chosen->periods[kind] = period;
        return period >= type->least_period && period <= INT64_MAX;
    }
    return name.length == 0 && item.length == 0;
}

static bool read_events(struct span value)
{
    settings.events = 0;
    bool valid = true;
    while (valid && value.length)
        valid = read_event(span_split(&value, ','), &settings);
    if (valid && settings.events)
        return true;
    settings.events = 1U << CPROF_EVENT_CPU;
    return false;
}

static bool read_stacks_mb(struct span value)
{
    uint64_t megabytes;
    if (!span_number(value, 10, &megabytes) || megabytes > 1 << 20)
        return false;
    settings.stacks_bytes = megabytes << 20;
    return true;
}

static bool read_signal(struct span value)
{
    const int number = signal_number(value);
    if (number)
        settings.sampling_signal = number;
    return number != 0;
}

static bool read_toggle(struct span value)
{
    const int number = signal_number(value);
    if (number != settings.sampling_signal)
        settings.toggle_signal = number;
    return settings.toggle_signal || span_is(value, "none");
}

static bool read_libcalls(struct span value)
{
    return parse_switch(value, &settings.libcalls);
}

static bool read_lean(struct span value)
{
    return parse_switch(value, &settings.lean);
}

static bool read_paused(struct span value)
{
    return parse_switch(value, &settings.paused);
}

static bool read_run(struct span value)
{
    uint64_t id;
    const bool valid = span_number(value, 16, &id);
    settings.run_id = valid ? id : 0;
    return valid;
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
    {"CPROF_SIGNAL", read_signal, "PROF", "a spare signal, such as VTALRM, USR2 or RTMIN+3"},
    {"CPROF_TOGGLE", read_toggle, "none", "a spare signal, such as USR2, other than CPROF_SIGNAL"},
    {"CPROF_LIBCALLS", read_libcalls, "0", "0 or 1"},
    {"CPROF_LEAN", read_lean, "0", "0 or 1"},
    {"CPROF_PAUSED", read_paused, "0", "0 or 1"},
    {"CPROF_RUN", read_run, "0", "a hexadecimal run id"},
};

void settings_read(void)
{
    const bool privileged = getauxval(AT_SECURE);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const struct variable *variable = &variables[i];
        variable->read(span_of(variable->fallback));
        const char *given = privileged ? NULL : environment_value(span_of(variable->name));
        const struct span value = span_trim(span_of(given ? given : ""));
        if (value.length && !variable->read(value))
            warn(variable->name, "=", given, " is not ", variable->expected, "; using ",
                 variable->fallback);
    }
}
