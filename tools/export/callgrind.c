/* callgrind.c: version 1 of the Callgrind format, for callgrind_annotate and KCachegrind. */
#include "base/escape.h"
#include "export/callgrind_costs.h"
#include "export/formats.h"
#include "view/header.h"
#include <ctype.h>

static const char *const stand_in_names[STAND_INS] = {"<spontaneous>", "<filtered out>"};

struct callgrind {
    struct output *out;
    const struct request *request;
    struct string_pool objects, files, functions; /* The names given numbers so far. */
};

/* "fn=(7) name" at first and "fn=(7)" later, so a name cannot be mistaken for a number. */
static void put_name(struct output *out, const char *key, struct string_pool *names,
                     const char *name)
{
    size_t known = names->texts.count;
    uint32_t id = string_id(names, name, strlen(name));
    put_string(out, key);
    put_string(out, "=(");
    put_uint(out, id + 1ULL);
    put_char(out, ')');
    if (id == known) {
        put_char(out, ' ');
        put_escaped(out, *name ? name : "???");
    }
    put_char(out, '\n');
}

struct position {
    const char *object, *file;
    uint32_t line;
};

static struct position position_of(const struct profile *profile, uint32_t id)
{
    if (id >= profile->functions.count)
        return (struct position){"???", "???", 0};
    const struct function *function = &profile->functions.items[id];
    return (struct position){function->image == NO_ID ? "???"
                                                      : profile->images.items[function->image].path,
                             function->file ? function->file : "???", function->line};
}

static void put_function(struct callgrind *writer, const char *key, uint32_t id)
{
    const struct profile *profile = writer->request->profile;
    bool is_row = id < profile->functions.count;
    bool uncounted = is_row && profile->summary.totals_known && profile->summary.calls_known &&
                     !profile->functions.items[id].calls_known;
    char *name = format_string("%s%s",
                               is_row ? writer->request->labels[id]
                                      : stand_in_names[id - profile->functions.count],
                               uncounted ? " (uncounted)" : "");
    put_name(writer->out, key, &writer->functions, name);
    free(name);
}

static void put_call(struct callgrind *writer, const struct callgrind_cost *cost)
{
    struct position caller = position_of(writer->request->profile, cost->function);
    struct position callee = position_of(writer->request->profile, cost->callee);
    if (strcmp(caller.object, callee.object) != 0)
        put_name(writer->out, "cob", &writer->objects, callee.object);
    if (strcmp(caller.file, callee.file) != 0)
        put_name(writer->out, "cfi", &writer->files, callee.file);
    put_function(writer, "cfn", cost->callee);
    /* After "calls=0", callgrind_annotate would take the callee's time for the caller's own. */
    put_string(writer->out, "calls=");
    put_uint(writer->out, cost->calls ? cost->calls : 1);
    put_char(writer->out, ' ');
    put_uint(writer->out, callee.line);
    put_char(writer->out, '\n');
}

static void put_values(struct output *out, const struct profile *profile, const uint64_t *values)
{
    for (size_t i = 0; i == 0 || i < profile->events.count; i++) {
        put_char(out, ' ');
        put_uint(out, values[i]);
    }
    put_char(out, '\n');
}

/* A name may have only letters and digits: cpuNs, heapBytes. */
static void put_event_name(struct output *out, const struct event *event)
{
    for (const char *at = event->name; *at; at++)
        if (*at != '-')
            put_char(out,
                     (char)(at > event->name && at[-1] == '-' ? toupper((unsigned char)*at) : *at));
    if (event->is_time)
        put_string(out, "Ns");
}

static void put_header(struct output *out, const struct profile *profile)
{
    put_string(out, "# callgrind format\nversion: 1\ncreator: cprof " CPROF_VERSION "\ncmd: ");
    put_command(out, profile);
    put_char(out, '\n');
    if (profile->processes.count == 1)
        put_format(out, "pid: %u\n", profile->processes.items->pid);
    if (!profile->summary.totals_known)
        put_string(out, "desc: Note: Inclusive costs were not measured.\n");
    if (profile->summary.totals_known && !profile->summary.calls_known)
        put_string(out, "desc: Note: Calls were not counted, and each shows as 1.\n");
    for (size_t i = 0; i < profile->notes.count; i++) {
        put_string(out, "desc: Note: ");
        put_escaped(out, profile->notes.items[i].message);
        put_char(out, '\n');
    }
    uint64_t whole[PROFILE_EVENTS_MAX] = {0};
    put_string(out, "positions: line\nevents:");
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = &profile->events.items[i];
        whole[i] = event_whole(event);
        put_char(out, ' ');
        put_event_name(out, event);
    }
    put_string(out, profile->events.count ? "\nsummary:" : " samples\nsummary:");
    put_values(out, profile, whole);
}

bool write_callgrind(struct output *out, const struct request *request, struct error *error)
{
    (void)error;
    const struct profile *profile = request->profile;
    struct callgrind writer = {out, .request = request};
    struct callgrind_costs costs = callgrind_costs_of(request);
    put_header(out, profile);
    for (size_t i = 0; i < costs.count; i++) {
        const struct callgrind_cost *cost = &costs.items[i];
        if (i == 0 || cost->function != costs.items[i - 1].function) {
            struct position position = position_of(profile, cost->function);
            put_char(out, '\n');
            put_name(out, "ob", &writer.objects, position.object);
            put_name(out, "fl", &writer.files, position.file);
            put_function(&writer, "fn", cost->function);
        }
        if (cost->callee != NO_ID)
            put_call(&writer, cost);
        put_uint(out, cost->line);
        put_values(out, profile, cost->values);
    }
    array_free(&costs);
    string_pool_free(&writer.objects);
    string_pool_free(&writer.files);
    string_pool_free(&writer.functions);
    return true;
}
