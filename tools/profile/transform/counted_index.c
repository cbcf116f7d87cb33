#include "profile/transform/counted_index.h"

#include "base/path.h"
#include "object/names.h"

#include <string.h>

/* Bounds a search, which real programs stay far below. */
enum { NAMESAKES_MAX = 256 };

static uint64_t place_key(struct counted_index *index, const char *file, uint32_t line)
{
    const char *name = last_component(file);
    return (uint64_t)string_id(&index->file_names, name, strlen(name)) << 32 | line;
}

static uint32_t counted_by_symbol(const struct counted_index *index, const struct inlining *inlined)
{
    uint32_t best = NO_ID;
    size_t best_shared = 0;
    uint32_t id;
    for (uint32_t rank = 0;
         (id = map_get(&index->by_symbol, (uintptr_t)inlined->symbol, rank)) != NO_ID; rank++) {
        const struct function *function = &index->profile->functions.items[id];
        const char *file = function->file ? function->file : function->unit;
        const bool comparable = file && *file && inlined->file;
        if (comparable && function->unit &&
            strcmp(last_component(file), last_component(inlined->file)) != 0)
            continue;
        const size_t shared = 1 + (comparable ? shared_path_suffix(file, inlined->file) : 0);
        if (shared > best_shared) {
            best = id;
            best_shared = shared;
        }
    }
    return best;
}

/* A new string: gcc's debug information spells integer types unlike the demangler. */
static char *respelled(const char *name)
{
    static const struct {
        const char *gcc, *usual;
    } types[] = {
        {"long long unsigned int", "unsigned long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"short int", "short"},
    };
    char *copy = copy_string(name);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const size_t longer = strlen(types[i].gcc), shorter = strlen(types[i].usual);
        for (char *at = copy; (at = strstr(at, types[i].gcc)); at += longer) {
            /* Spacing does not matter to a match. */
            memset(at, ' ', longer);
            memcpy(at, types[i].usual, shorter);
        }
    }
    return copy;
}

/* Debug information gives no mangled name to some C++ functions with internal linkage. Several
 * may be defined on one line, as a template's instances are: then only a whole name decides. */
static uint32_t counted_by_definition(struct counted_index *index, const struct inlining *inlined)
{
    if (!inlined->file || !strncmp(inlined->symbol, "_Z", 2))
        return NO_ID;
    const uint64_t place = place_key(index, inlined->file, inlined->line);
    char *wanted = respelled(inlined->symbol);
    uint32_t id = NO_ID, found = NO_ID, rank = 0, matches = 0;
    for (; (id = map_get(&index->by_line, place, rank)) != NO_ID; rank++) {
        char *name = demangle(index->profile->functions.items[id].symbol);
        if (name_matches(name, wanted)) {
            found = id;
            matches++;
        }
        free(name);
    }
    free(wanted);
    if (rank == 1)
        return map_get(&index->by_line, place, 0);
    return matches == 1 ? found : NO_ID;
}

uint32_t counted_index_find(struct counted_index *index, const struct inlining *inlined)
{
    const uint32_t id = counted_by_symbol(index, inlined);
    return id != NO_ID ? id : counted_by_definition(index, inlined);
}

static void add_ranked(struct map *map, uint64_t key, uint32_t id)
{
    for (uint32_t rank = 0; rank < NAMESAKES_MAX && map_intern(map, key, rank, id) != id;)
        rank++;
}

struct counted_index counted_index_make(const struct profile *profile)
{
    struct counted_index index = {.profile = profile};
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (!function->calls_known)
            continue;
        add_ranked(&index.by_symbol, (uintptr_t)function->symbol, id);
        if (function->file && !strncmp(function->symbol, "_Z", 2))
            add_ranked(&index.by_line, place_key(&index, function->file, function->line), id);
    }
    return index;
}

void counted_index_free(struct counted_index *index)
{
    map_free(&index->by_symbol);
    map_free(&index->by_line);
    string_pool_free(&index->file_names);
}
