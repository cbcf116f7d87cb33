#include "sources/latency/globs.h"

#include <string.h>

#include "base/arena.h"
#include "base/glob.h"
#include "base/system.h"
#include "cprof_latency.h"
#include "file/store.h"

enum { LONGEST_SYMBOL = 4096 };

/* A forked child keeps them. */
static struct glob {
    const char *text;
    size_t literal; /* How much of its start has no wildcard. */
    bool has_matched;
    struct cprof_unmatched_glob *record;
    struct glob *next;
} * globs;

bool globs_start(struct span list)
{
    static struct arena arena;
    for (struct glob **end = &globs; list.length;) {
        const struct span word = span_trim(span_split(&list, ','));
        struct glob *glob = word.length ? arena_take(&arena, sizeof *glob + word.length + 1) : NULL;
        if (!glob)
            continue;
        glob->text = memcpy(glob + 1, word.start, word.length);
        glob->literal = strcspn(glob->text, "*?[\\");
        *end = glob;
        end = &glob->next;
    }
    return globs;
}

void globs_record(void)
{
    struct item_list list = ITEM_LIST(CPROF_TAG_UNMATCHED_GLOB, struct cprof_unmatched_glob);
    for (struct glob *glob = globs; glob; glob = glob->next) {
        const cprof_ref text = store_string(glob->text);
        glob->record = list_reserve(&list, NULL);
        if (!glob->record)
            continue;
        *glob->record = (struct cprof_unmatched_glob){text, glob->has_matched};
        list_commit(&list);
    }
}

struct span source_symbol(const char *symbol)
{
    struct span rest = span_of(symbol);
    const struct span name = span_split(&rest, '.');
    while (rest.length) {
        const struct span suffix = span_split(&rest, '.');
        if (span_is(suffix, "cold") || span_is(suffix, "part"))
            return (struct span){0};
    }
    return name;
}

static bool matches(const struct glob *glob, struct span symbol)
{
    if (symbol.length < glob->literal || memcmp(glob->text, symbol.start, glob->literal) != 0)
        return false;
    if (!glob->text[glob->literal])
        return symbol.length == glob->literal;
    char buffer[LONGEST_SYMBOL];
    struct text name = text_in(buffer, sizeof buffer);
    text_add_span(&name, symbol);
    return glob_matches(glob->text, buffer);
}

bool globs_match(struct span symbol)
{
    bool any = false;
    for (struct glob *glob = globs; glob; glob = glob->next) {
        if (!matches(glob, symbol))
            continue;
        any = glob->has_matched = true;
        if (glob->record)
            store_relaxed(&glob->record->has_matched, true);
    }
    return any;
}
