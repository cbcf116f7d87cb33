/* formats.h: what --format can write. A new one is a file, a line here and a row in formats.c. */
#pragma once
#include "view/request.h"

/* The caller flushes `out` and reports a failed write. */
typedef bool format_writer(struct output *out, const struct request *request, struct error *error);

enum { FORMAT_PATTERNS_MAX = 4 };

struct format {
    const char *name;
    const char *patterns[FORMAT_PATTERNS_MAX]; /* Globs for the file names that choose it. */
    format_writer *write;
    bool binary; /* Never written to a terminal. */
    bool needs_site_lines;
    bool needs_thread_calls, needs_timeline;
    bool lacks_diff;     /* It has no way to show a change. */
    bool is_flame_graph; /* It shows the tree without --tree. */
    bool holds_notes;    /* Otherwise the profile's notes go to stderr. */
};

/* The first is the default. Ends with a row of zeros. */
extern const struct format formats[];

/* In any letter case. NULL if there is none. */
const struct format *format_named(const char *name);
const struct format *format_for_path(const char *path);

format_writer write_speedscope, write_text, write_csv, write_json, write_cprof;
format_writer write_html, write_pprof, write_callgrind, write_dot, write_folded, write_svg,
    write_gprof, write_gmon;
