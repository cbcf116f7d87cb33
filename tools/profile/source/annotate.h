/* annotate.h: a function's source text beside what each line cost. */
#pragma once
#include "profile/source/lines.h"
#include "profile/source/source.h"

struct annotated_line {
    const char *file; /* NULL for the cost that has no line. */
    uint32_t line;
    const char *text;             /* As from source_text; NULL if it is not to be had. */
    const struct line_cost *cost; /* NULL if it has none. */
};

struct annotation {
    const char *file;                 /* Of the body; NULL without debug information. */
    const struct source_file *source; /* NULL if `file` is. */
    bool stale;                       /* The source is newer than the binary. */
    /* The body, line after line, then any cost that lies outside it. Without the source, only the
     * lines that have a cost. */
    ARRAY(struct annotated_line) lines;
    size_t body_count;
};

/* Make `costs` once, with LINES_OF_OWNER. The caller frees `lines`. */
struct annotation annotate_function(const struct line_costs *costs, struct source_cache *sources,
                                    uint32_t function);
