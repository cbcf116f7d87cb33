#include "profile/source/blocked.h"

#include "object/machine_code.h"
#include "profile/source/line_owner.h"
#include "profile/source/user_code.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

struct search {
    const struct profile *profile;
    struct blocked_places places;
    struct map ids;
    bool demangles;
};

/* A stack from the inside out: a frame, and where in its function the stack goes on. */
struct position {
    uint32_t frame, location;
};

static const struct function *function_at(const struct profile *profile, struct position at)
{
    return &profile->functions.items[profile->frames.items[at.frame].function];
}

static struct position caller_of(const struct profile *profile, struct position at)
{
    const struct frame *frame = &profile->frames.items[at.frame];
    return (struct position){
        frame->parent, frame->site == NO_ID ? NO_ID : profile->sites.items[frame->site].location};
}

/* The function that the call names. The stack may lack it, if it went on with a tail call. */
static const char *function_called(const struct profile *profile, uint32_t id)
{
    const struct location *location = id == NO_ID ? NULL : &profile->locations.items[id];
    struct object *object = location ? profile->images.items[location->image].object : NULL;
    if (!object)
        return NULL;
    const size_t size = object_elf(object)->machine == EM_X86_64 ? 5 : 4;
    const struct machine_instruction call =
        decode_instruction(object_elf(object), location->address + 1 - size);
    const struct symbol *symbol =
        call.flow == FLOW_CALL && call.size == size ? object_symbol_at(object, call.target) : NULL;
    return symbol ? symbol->name : NULL;
}

static const char *name_call(struct search *search, const struct wait *wait, struct position caller,
                             const struct function *callee)
{
    const char *called = function_called(search->profile, caller.location);
    const char *name = called
                           ? symbol_display_name(&search->places.texts, called, search->demangles)
                       : callee->has_symbol ? callee->name
                                            : NULL;
    return !name || (!strcmp(name, "syscall") && wait->system_call) ? wait->system_call : name;
}

static const char *name_object(struct search *search, const struct wait *wait, const char *call)
{
    /* A join waits on a word of the thread's own, which means nothing to anyone. */
    if ((!wait->object && !wait->offset) || (call && strstr(call, "join")))
        return NULL;
    /* glibc's condition has two neighbouring words to wait on. */
    const uint64_t offset = call && strstr(call, "cond") ? wait->offset / 8 * 8 : wait->offset;
    const char *name = symbol_display_name(&search->places.texts, wait->object, search->demangles);
    if (name && !offset)
        return name;
    char *text = format_string("%s%s0x%" PRIx64, name ? name : "", name ? "+" : "", offset);
    const char *kept = string_intern(&search->places.texts, text);
    free(text);
    return kept;
}

static struct line_cost line_at(const struct profile *profile, struct position at)
{
    struct line_cost line = {.function = profile->frames.items[at.frame].function,
                             .image = function_at(profile, at)->image};
    if (at.location == NO_ID)
        return line;
    const struct location location = users_line(profile, line.function, at.location);
    const struct inlining *inlining =
        location.inlining == NO_ID ? NULL : &profile->inlinings.items[location.inlining];
    line.file = location.file;
    line.line = location.line;
    if (inlining && !function_is_named(function_at(profile, at), inlining->name, inlining->symbol))
        line.inlined_from = inlining->name;
    return line;
}

static struct blocked_place place_of(struct search *search, const struct wait *wait)
{
    const struct profile *profile = search->profile;
    struct blocked_place place = {.call = wait->system_call};
    struct position at = {wait->frame, wait->location};
    for (;;) {
        const struct function *function = function_at(profile, at);
        const struct position caller = caller_of(profile, at);
        const bool is_library = is_system_function(profile, function);
        place.line = line_at(profile, at);
        if (caller.frame == NO_ID ||
            !(is_library || is_system_header(function->file) || is_system_header(place.line.file)))
            break;
        if (is_library)
            place.call = name_call(search, wait, caller, function);
        at = caller;
    }
    place.object = name_object(search, wait, place.call);
    return place;
}

static uint32_t text_key(struct search *search, const char *text)
{
    return text ? string_id(&search->places.texts, text, strlen(text)) : NO_ID;
}

static void add_wait(struct search *search, const struct wait *wait, const bool *wanted)
{
    const struct blocked_place place = place_of(search, wait);
    if (!wanted[place.line.function])
        return;
    /* A map's key is too narrow for all five, so the line is numbered first. */
    const uint32_t line = map_intern(
        &search->ids, (uint64_t)text_key(search, place.line.file) << 32 | place.line.line,
        place.line.function * 2, (uint32_t)search->ids.count);
    const uint32_t id = map_intern(
        &search->ids, (uint64_t)text_key(search, place.call) << 32 | text_key(search, place.object),
        line * 2 + 1, (uint32_t)search->places.rows.count);
    if (id == search->places.rows.count)
        array_push(&search->places.rows, place);
    const double ns = (double)wait->ns;
    amount_add(
        &search->places.rows.items[id].amount,
        (struct amount){wait->ns, wait->hits, wait->hits ? ns * ns / (double)wait->hits : 0});
}

static int compare_longest_first(const void *left, const void *right)
{
    const struct blocked_place *a = left, *b = right;
    if (a->amount.value != b->amount.value)
        return COMPARE(b->amount.value, a->amount.value);
    return a->line.function != b->line.function ? COMPARE(a->line.function, b->line.function)
                                                : COMPARE(a->line.line, b->line.line);
}

struct blocked_places find_blocked_places(const struct profile *profile, const bool *wanted,
                                          size_t top)
{
    struct search search = {profile, .demangles = profile_demangles(profile)};
    for (size_t i = 0; i < profile->waits.count; i++)
        add_wait(&search, &profile->waits.items[i], wanted);
    map_free(&search.ids);
    struct blocked_places *places = &search.places;
    array_sort(&places->rows, compare_longest_first);
    places->left_out = top && top < places->rows.count ? places->rows.count - top : 0;
    places->rows.count -= places->left_out;
    return search.places;
}

void blocked_places_free(struct blocked_places *places)
{
    array_free(&places->rows);
    string_pool_free(&places->texts);
}

const char *blocked_problem(const struct profile *profile)
{
    return profile_event(profile, "blocked") != NO_ID
               ? NULL
               : "--blocked needs the event blocked, which comes with wall: record with "
                 "CPROF_EVENTS=cpu,wall or cprof-run --events cpu,wall";
}
