/* The limits are the runtime's, which would only warn and go on with a default. */
#include "run/values.h"

#include "base/memory.h"
#include "cprof_events.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <strings.h>

enum { HZ_MAX = 100000, MEGABYTES_MAX = 1 << 20 };

#define EVENT(kind, name, form, period, least, ...) {name, least},
#define EVENT_IN_LIST(kind, name, ...) ", " name

static const struct {
    const char *name;
    uint64_t least_period; /* 0 if it takes none. */
} events[] = {CPROF_EVENT_TABLE(EVENT)};

/* Those that a program may have to spare. */
static const struct {
    const char *name;
    int number;
} signals[] = {
    {"HUP", SIGHUP},   {"INT", SIGINT},   {"QUIT", SIGQUIT},     {"USR1", SIGUSR1},
    {"USR2", SIGUSR2}, {"ALRM", SIGALRM}, {"TERM", SIGTERM},     {"URG", SIGURG},
    {"XCPU", SIGXCPU}, {"PROF", SIGPROF}, {"VTALRM", SIGVTALRM}, {"WINCH", SIGWINCH},
    {"IO", SIGIO},     {"PWR", SIGPWR},   {"STKFLT", SIGSTKFLT},
};

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

static bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    text += strspn(text, " \t");
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !errno && !end[strspn(end, " \t\r\n")] &&
           *number >= least && *number <= most;
}

static char *read_number(const char *text, uint64_t least, uint64_t most, struct error *error)
{
    uint64_t number;
    if (parse_number(text, least, most, &number))
        return format_string("%" PRIu64, number);
    fail(error, "expected a whole number from %" PRIu64 " to %" PRIu64, least, most);
    return NULL;
}

char *read_hz(const char *text, struct error *error)
{
    return read_number(text, 0, HZ_MAX, error);
}

char *read_megabytes(const char *text, struct error *error)
{
    return read_number(text, 0, MEGABYTES_MAX, error);
}

static bool check_output(const char *text, struct error *error)
{
    if (!*text)
        return fail(error, "expected a file or a directory");
    for (const char *at = strchr(text, '%'); at; at = strchr(at + 1, '%')) {
        at++;
        if (strncmp(at, "q{", 2) == 0 && at[2] != '}' && strchr(at, '}'))
            at = strchr(at, '}');
        else if (!*at || !strchr("phe%", *at))
            return fail(error, "a %% must begin %%p, %%h, %%e, %%q{VARIABLE} or %%%%");
    }
    return true;
}

char *read_output(const char *text, struct error *error)
{
    return check_output(text, error) ? copy_string(text) : NULL;
}

static char *read_event(char *item, struct error *error)
{
    const char *name = trim(strsep(&item, ":"));
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        uint64_t period;
        if (strcasecmp(name, events[i].name) != 0)
            continue;
        if (!item)
            return copy_string(events[i].name);
        if (!events[i].least_period)
            fail(error, "%s takes no period; --hz sets the rate of cpu and wall", events[i].name);
        else if (!parse_number(item, events[i].least_period, INT64_MAX, &period))
            fail(error, "the period of %s must be a whole number from %" PRIu64, events[i].name,
                 events[i].least_period);
        else
            return format_string("%s:%" PRIu64, events[i].name, period);
        return NULL;
    }
    static const char choices[] = CPROF_EVENT_TABLE(EVENT_IN_LIST);
    fail(error, "'%s' is not an event; choose from %s", name, &choices[strlen(", ")]);
    return NULL;
}

char *read_events(const char *text, struct error *error)
{
    char *copy = copy_string(text), *rest = copy, *list = NULL;
    do {
        char *event = read_event(strsep(&rest, ","), error), *before = list;
        list =
            event ? format_string("%s%s%s", before ? before : "", before ? "," : "", event) : NULL;
        free(before);
        free(event);
    } while (list && rest && *trim(rest));
    free(copy);
    return list;
}

/* 0 unless `name` is RTMIN, RTMIN+n, RTMAX-n, RTMAX or the number of one of them. */
static int realtime_signal(const char *name)
{
    uint64_t first = (uint64_t)SIGRTMIN, last = (uint64_t)SIGRTMAX, number = 0;
    if (strncasecmp(name, "RTMIN", 5) == 0 &&
        (!name[5] || (name[5] == '+' && parse_number(name + 6, 0, last - first, &number))))
        return (int)(first + number);
    if (strncasecmp(name, "RTMAX", 5) == 0 &&
        (!name[5] || (name[5] == '-' && parse_number(name + 6, 0, last - first, &number))))
        return (int)(last - number);
    return parse_number(name, first, last, &number) ? (int)number : 0;
}

char *read_signal(const char *text, struct error *error)
{
    char *copy = copy_string(text), *name = trim(copy), *value = NULL;
    if (strncasecmp(name, "SIG", 3) == 0)
        name += 3;
    if (realtime_signal(name))
        value = format_string("%d", realtime_signal(name));
    for (size_t i = 0; !value && i < COUNT_OF(signals); i++) {
        uint64_t number = (uint64_t)signals[i].number;
        if (strcasecmp(name, signals[i].name) == 0 || parse_number(name, number, number, &number))
            value = copy_string(signals[i].name);
    }
    if (!value)
        fail(error, "expected a spare signal, such as USR2 or RTMIN+1");
    free(copy);
    return value;
}
