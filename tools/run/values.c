#include "run/values.h"

#include "base/memory.h"
#include "settings_syntax.h"
#include <inttypes.h>

static char *read_number(const char *text, uint64_t most, struct error *error)
{
    uint64_t number;
    if (parse_number(span_of(text), most, &number))
        return format_string("%" PRIu64, number);
    fail(error, "expected a whole number from 0 to %" PRIu64, most);
    return NULL;
}

char *read_hz(const char *text, struct error *error)
{
    return read_number(text, MAX_HZ, error);
}

char *read_megabytes(const char *text, struct error *error)
{
    return read_number(text, MAX_MEGABYTES, error);
}

static bool check_output(struct span rest, struct error *error)
{
    if (!rest.length)
        return fail(error, "expected a file or a directory");
    while (rest.length)
        if (parse_output_piece(&rest).kind == PIECE_INVALID)
            return fail(error, "a %% must begin %%p, %%h, %%e, %%q{VARIABLE} or %%%%");
    return true;
}

char *read_output(const char *text, struct error *error)
{
    return check_output(span_of(text), error) ? copy_string(text) : NULL;
}

#define EVENT_IN_LIST(kind, name, ...) ", " name

static char *read_event(struct span item, struct error *error)
{
    static const char choices[] = CPROF_EVENT_TABLE(EVENT_IN_LIST);
    const struct event_choice choice = parse_event(item);
    if (choice.kind == CPROF_EVENT_KINDS) {
        fail(error, "'%.*s' is not an event; choose from %s", (int)choice.name.length,
             choice.name.start, &choices[strlen(", ")]);
        return NULL;
    }
    const struct event_type *type = event_type(choice.kind);
    if (choice.is_valid)
        return choice.period ? format_string("%s:%" PRIu64, type->name, choice.period)
                             : copy_string(type->name);
    if (type->least_period)
        fail(error, "the period of %s must be a whole number from %" PRIu64, type->name,
             type->least_period);
    else
        fail(error, "%s takes no period; --hz sets the rate of cpu and wall", type->name);
    return NULL;
}

char *read_events(const char *text, struct error *error)
{
    struct span rest = span_of(text);
    char *list = NULL;
    do {
        char *event = read_event(span_split(&rest, ','), error), *before = list;
        list =
            event ? format_string("%s%s%s", before ? before : "", before ? "," : "", event) : NULL;
        free(before);
        free(event);
    } while (list && span_trim(rest).length);
    return list;
}

char *read_signal(const char *text, struct error *error)
{
    const int number = parse_signal(span_of(text));
    if (number)
        return spare_signal_name(number) ? copy_string(spare_signal_name(number))
                                         : format_string("%d", number);
    fail(error, "expected a spare signal, such as USR2 or RTMIN+1");
    return NULL;
}

char *read_globs(const char *text, struct error *error)
{
    if (text[strspn(text, ", \t")])
        return copy_string(text);
    fail(error, "expected names or globs separated by commas, such as 'prog,libfoo*'");
    return NULL;
}
