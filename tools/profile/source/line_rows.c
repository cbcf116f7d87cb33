#include "profile/source/line_rows.h"

#include "profile/source/line_owner.h"
#include "profile/source/user_code.h"

#include <string.h>

/* Strings come from the profile and from its objects, so equal ones may differ in address. */
static uint32_t text_id(struct line_rows *rows, const char *text)
{
    if (!text)
        return NO_ID;
    const uint32_t id = map_get(&rows->texts, (uintptr_t)text, 0);
    return id != NO_ID ? id
                       : map_intern(&rows->texts, (uintptr_t)text, 0,
                                    string_id(&rows->costs->names, text, strlen(text)));
}

const char *line_rows_name(struct line_rows *rows, const char *symbol)
{
    struct string_pool *names = &rows->costs->names;
    if (!symbol)
        return NULL;
    uint32_t id = map_get(&rows->symbol_names, (uintptr_t)symbol, 0);
    if (id == NO_ID)
        id = map_intern(&rows->symbol_names, (uintptr_t)symbol, 0,
                        text_id(rows, symbol_display_name(names, symbol, rows->demangles)));
    return names->texts.items[id];
}

uint32_t line_row(struct line_rows *rows, struct line_cost place)
{
    struct line_costs *costs = rows->costs;
    /* A map's key is too narrow for all four, so each pair of strings is numbered first. */
    const uint64_t file = text_id(rows, place.file);
    const uint32_t strings =
        map_intern(&rows->by_place, file << 32 | text_id(rows, place.inlined_from), NO_ID,
                   (uint32_t)rows->by_place.count);
    const uint32_t fresh = (uint32_t)costs->rows.count;
    const uint32_t id =
        map_intern(&rows->by_place, (uint64_t)strings << 32 | place.line, place.function, fresh);
    place.callee = NO_ID;
    if (id == fresh)
        array_push(&costs->rows, place);
    return id;
}

/* The name of the machine function at a location, if that is not `owner`: code with hooks may have
 * been inlined into it, or it may be a library function that called back. */
static const char *foreign_host(struct line_rows *rows, const struct function *owner,
                                const struct location *location)
{
    struct object *object = rows->costs->profile->images.items[location->image].object;
    const struct symbol *symbol =
        object && location->file ? object_symbol_at(object, location->address) : NULL;
    if (!symbol || function_is_symbol(owner, location->image, symbol))
        return NULL;
    const char *name = line_rows_name(rows, symbol->name);
    return strcmp(name, owner->name) != 0 ? name : NULL;
}

static void place_location(struct line_rows *rows, struct line_cost *place,
                           const struct location *location)
{
    const struct profile *profile = rows->costs->profile;
    const struct function *owner = &profile->functions.items[place->function];
    place->image = location->image;
    place->file = location->file;
    place->line = location->line;
    for (uint32_t id = location->inlining; id != NO_ID;) {
        const struct inlining *inlining = &profile->inlinings.items[id];
        if (function_is_named(owner, inlining->name, inlining->symbol))
            return;
        if (rows->attribution == LINES_INNERMOST) {
            place->inlined_from = inlining->name;
            return;
        }
        place->file = inlining->call_file;
        place->line = inlining->call_line;
        id = inlining->outer;
    }
    place->inlined_from = foreign_host(rows, owner, location);
}

static uint32_t row_at(struct line_rows *rows, uint32_t function, uint32_t location, bool is_call)
{
    const uint64_t key = (uint64_t)is_call << 32 | location;
    const uint32_t known = map_get(&rows->by_location, key, function);
    if (known != NO_ID)
        return known;
    const struct profile *profile = rows->costs->profile;
    struct line_cost place = {.function = function,
                              .image = profile->functions.items[function].image};
    if (location != NO_ID) {
        const struct location shown =
            is_call ? users_line(profile, function, location) : profile->locations.items[location];
        place_location(rows, &place, &shown);
    }
    return map_intern(&rows->by_location, key, function, line_row(rows, place));
}

uint32_t line_row_at(struct line_rows *rows, uint32_t function, uint32_t location)
{
    return row_at(rows, function, location, false);
}

uint32_t line_row_of_call(struct line_rows *rows, uint32_t function, uint32_t location)
{
    return row_at(rows, function, location, true);
}

struct amount *line_rows_amounts(struct line_rows *rows, struct measure *measure)
{
    struct line_costs *costs = rows->costs;
    const size_t events = costs->profile->events.count;
    if (!measure->row) {
        measure->row = (uint32_t)(costs->amounts.count / events);
        for (size_t i = 0; i < events; i++)
            array_push(&costs->amounts, (struct amount){0});
    }
    return costs->amounts.items + measure->row * events;
}
