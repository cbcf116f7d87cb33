/* pprof.c: an uncompressed profile.proto. Each event is a sample type, and so are calls: a stack of
 * caller and callee for each call site. Ids are ours plus 1, since 0 is none. */
#include "base/escape.h"
#include "export/formats.h"
#include "export/protobuf.h"
#include "export/stacks.h"

/* The field numbers of each message. */
enum profile_field {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING_TABLE = 6,
    PROFILE_TIME_NANOS = 9,
    PROFILE_DURATION_NANOS = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD = 12,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14,
};
enum value_type_field { VALUE_TYPE = 1, VALUE_UNIT };
enum sample_field { SAMPLE_LOCATION_ID = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum label_field { LABEL_KEY = 1, LABEL_STR, LABEL_NUM };
enum mapping_field {
    MAPPING_ID = 1,
    MAPPING_FILENAME = 5,
    MAPPING_BUILD_ID,
    MAPPING_HAS_FUNCTIONS,
    MAPPING_HAS_FILENAMES,
    MAPPING_HAS_LINE_NUMBERS,
};
enum location_field { LOCATION_ID = 1, LOCATION_MAPPING_ID, LOCATION_LINE = 4 };
enum line_field { LINE_FUNCTION_ID = 1, LINE_LINE };
enum function_field {
    FUNCTION_ID = 1,
    FUNCTION_NAME,
    FUNCTION_SYSTEM_NAME,
    FUNCTION_FILENAME,
    FUNCTION_START_LINE,
};

struct pprof {
    struct output *out;
    const struct request *request;
    const struct profile *profile;
    struct string_pool strings;
    struct map locations; /* By function and line. */
    bool *function_written;
    bool has_calls;
    struct output stack, message, part; /* Being put together. */
};

static void put_string_field(struct pprof *pprof, struct output *message, unsigned field,
                             const char *text)
{
    char *escaped = escaped_copy(text ? text : "");
    put_number_field(message, field, string_id(&pprof->strings, escaped, strlen(escaped)));
    free(escaped);
}

static void put_value_type(struct pprof *pprof, unsigned field, const char *type, const char *unit)
{
    put_string_field(pprof, &pprof->message, VALUE_TYPE, type);
    put_string_field(pprof, &pprof->message, VALUE_UNIT, unit);
    put_nested_field(pprof->out, field, &pprof->message);
}

static const char *raw_unit(const struct event *event)
{
    if (event->is_time)
        return "nanoseconds";
    return strcmp(event->unit, "bytes") == 0 ? "bytes" : "count";
}

static void put_heading(struct pprof *pprof)
{
    const struct profile *profile = pprof->profile;
    const struct event *events = profile->events.items;
    for (size_t i = 0; i < profile->events.count; i++)
        put_value_type(pprof, PROFILE_SAMPLE_TYPE, events[i].name, raw_unit(&events[i]));
    if (pprof->has_calls)
        put_value_type(pprof, PROFILE_SAMPLE_TYPE, "calls", "count");
    if (profile->events.count) {
        put_string_field(pprof, pprof->out, PROFILE_DEFAULT_SAMPLE_TYPE, events->name);
        put_value_type(pprof, PROFILE_PERIOD_TYPE, events->name, raw_unit(events));
        put_number_field(pprof->out, PROFILE_PERIOD, events->period);
    }
    if (profile->processes.count)
        put_number_field(pprof->out, PROFILE_TIME_NANOS, profile->processes.items->start_ns);
    put_number_field(pprof->out, PROFILE_DURATION_NANOS, profile->summary.wall_ns);
    for (size_t i = 0; i < profile->notes.count; i++)
        put_string_field(pprof, pprof->out, PROFILE_COMMENT, profile->notes.items[i].message);
}

/* Marked as symbolized, or pprof would open the binaries to try again. */
static void put_mappings(struct pprof *pprof, bool of_programs)
{
    for (size_t id = 0; id < pprof->profile->images.count; id++) {
        const struct image *image = &pprof->profile->images.items[id];
        if (((image->flags & CPROF_MODULE_PROGRAM) != 0) != of_programs)
            continue;
        put_number_field(&pprof->message, MAPPING_ID, id + 1);
        put_string_field(pprof, &pprof->message, MAPPING_FILENAME, image->path);
        put_string_field(pprof, &pprof->message, MAPPING_BUILD_ID, image->build_id);
        put_number_field(&pprof->message, MAPPING_HAS_FUNCTIONS, true);
        put_number_field(&pprof->message, MAPPING_HAS_FILENAMES, true);
        put_number_field(&pprof->message, MAPPING_HAS_LINE_NUMBERS, true);
        put_nested_field(pprof->out, PROFILE_MAPPING, &pprof->message);
    }
}

static void put_function(struct pprof *pprof, uint32_t id)
{
    const struct function *function = &pprof->profile->functions.items[id];
    const char *label = pprof->request->labels[id];
    put_number_field(&pprof->message, FUNCTION_ID, id + 1ULL);
    put_string_field(pprof, &pprof->message, FUNCTION_NAME, label);
    /* Given two equal names, pprof cuts out whatever looks like C++ arguments. */
    if (strcmp(label, function->symbol) != 0)
        put_string_field(pprof, &pprof->message, FUNCTION_SYSTEM_NAME, function->symbol);
    put_string_field(pprof, &pprof->message, FUNCTION_FILENAME, function->file);
    put_number_field(&pprof->message, FUNCTION_START_LINE, function->line);
    put_nested_field(pprof->out, PROFILE_FUNCTION, &pprof->message);
    pprof->function_written[id] = true;
}

/* Adds a caller to the sample's stack, and writes its location and function if they are new. */
static void push_frame(struct pprof *pprof, uint32_t function, uint32_t location)
{
    uint32_t line = line_in_function(pprof->profile, function, location);
    uint32_t fresh = (uint32_t)pprof->locations.count + 1;
    uint32_t id = map_intern(&pprof->locations, function, line, fresh);
    put_varint(&pprof->stack, id);
    if (id != fresh)
        return;
    if (!pprof->function_written[function])
        put_function(pprof, function);
    uint32_t image = pprof->profile->functions.items[function].image;
    put_number_field(&pprof->message, LOCATION_ID, id);
    put_number_field(&pprof->message, LOCATION_MAPPING_ID, image == NO_ID ? 0 : image + 1);
    put_number_field(&pprof->part, LINE_FUNCTION_ID, function + 1ULL);
    put_number_field(&pprof->part, LINE_LINE, line);
    put_nested_field(&pprof->message, LOCATION_LINE, &pprof->part);
    put_nested_field(pprof->out, PROFILE_LOCATION, &pprof->message);
}

static void put_label(struct pprof *pprof, const char *key, const char *text)
{
    put_string_field(pprof, &pprof->part, LABEL_KEY, key);
    put_string_field(pprof, &pprof->part, LABEL_STR, text);
    put_nested_field(&pprof->message, SAMPLE_LABEL, &pprof->part);
}

/* pprof takes a filter that looks like a number, as in -tagfocus=tid=123, for a numeric label's. */
static void put_number_label(struct pprof *pprof, const char *key, uint64_t number)
{
    put_string_field(pprof, &pprof->part, LABEL_KEY, key);
    put_number_field(&pprof->part, LABEL_NUM, number);
    put_nested_field(&pprof->message, SAMPLE_LABEL, &pprof->part);
}

/* Of the frames pushed. `thread` may be NO_ID. */
static void put_sample(struct pprof *pprof, size_t type, uint64_t value, uint32_t thread)
{
    const struct profile *profile = pprof->profile;
    put_nested_field(&pprof->message, SAMPLE_LOCATION_ID, &pprof->stack);
    for (size_t i = 0; i < profile->events.count + pprof->has_calls; i++)
        put_varint(&pprof->part, i == type ? value : 0);
    put_nested_field(&pprof->message, SAMPLE_VALUE, &pprof->part);
    if (thread != NO_ID) {
        char *tid = format_string("%u", profile->threads.items[thread].tid);
        put_label(pprof, "thread", profile->threads.items[thread].name);
        put_label(pprof, "tid", tid);
        put_number_label(pprof, "tid", profile->threads.items[thread].tid);
        free(tid);
    }
    put_nested_field(pprof->out, PROFILE_SAMPLE, &pprof->message);
}

static void push_stack(struct pprof *pprof, const struct sample *sample)
{
    const struct profile *profile = pprof->profile;
    const struct frame *frame = &profile->frames.items[sample->frame];
    push_frame(pprof, frame->function, sample->location);
    while (frame->parent != NO_ID) {
        const struct frame *parent = &profile->frames.items[frame->parent];
        uint32_t arc = frame_arc(profile, frame);
        /* Where recursion was left out, the call was not made by the parent. */
        bool is_direct = arc != NO_ID && profile->arcs.items[arc].caller == parent->function;
        push_frame(pprof, parent->function,
                   is_direct ? profile->sites.items[frame->site].location : NO_ID);
        frame = parent;
    }
}

static void put_event_samples(struct pprof *pprof)
{
    const struct profile *profile = pprof->profile;
    bool *kept = frames_kept(pprof->request);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        if (!kept[sample->frame])
            continue;
        push_stack(pprof, sample);
        put_sample(pprof, sample->event, sample->amount.value, sample->thread);
    }
    free(kept);
}

static void put_call_samples(struct pprof *pprof)
{
    const struct profile *profile = pprof->profile;
    for (size_t i = 0; i < profile->sites.count; i++) {
        const struct site *site = &profile->sites.items[i];
        const struct arc *arc = &profile->arcs.items[site->arc];
        if (!site->calls || !pprof->request->selection->function_shown[arc->callee])
            continue;
        push_frame(pprof, arc->callee, NO_ID);
        if (arc->caller != NO_ID)
            push_frame(pprof, arc->caller, site->location);
        put_sample(pprof, profile->events.count, site->calls, NO_ID);
    }
}

bool write_pprof(struct output *out, const struct request *request, struct error *error)
{
    (void)error;
    const struct profile *profile = request->profile;
    struct pprof pprof = {
        .out = out,
        .request = request,
        .profile = profile,
        .function_written = allocate(profile->functions.count, sizeof(bool)),
        .has_calls = (profile->summary.calls_known || !profile->events.count) &&
                     profile_event(profile, "calls") == NO_ID,
    };
    string_id(&pprof.strings, "", 0);
    put_heading(&pprof);
    put_mappings(&pprof, true); /* pprof takes the first for the program. */
    put_mappings(&pprof, false);
    put_event_samples(&pprof);
    if (pprof.has_calls)
        put_call_samples(&pprof);
    for (size_t i = 0; i < pprof.strings.texts.count; i++) {
        const char *text = pprof.strings.texts.items[i];
        put_bytes_field(out, PROFILE_STRING_TABLE, text, strlen(text));
    }
    string_pool_free(&pprof.strings);
    map_free(&pprof.locations);
    free(pprof.function_written);
    output_free(&pprof.stack);
    output_free(&pprof.message);
    output_free(&pprof.part);
    return true;
}
