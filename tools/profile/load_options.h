/* load_options.h: what to load, and which parts of it to keep. */
#pragma once
#include "base/words.h"

#include <stdbool.h>
#include <stdint.h>

/* Zero is the default for each. */
struct load_options {
    /* Profiles, directories of them, gmon.out files and programs, told apart by content. With no
     * profile among them, cprof.out and the other files of its run. */
    struct words paths;
    struct words debug_dirs;
    struct words threads;    /* Globs for names or ids: only these threads' calls and samples. */
    struct words events;     /* Names or comma-separated lists of them, in any letter case. */
    const char *since;       /* A snapshot to subtract. */
    const char *time_from;   /* A profile whose self time replaces this one's. */
    const char *diff;        /* A base: see diff.h. */
    uint64_t from_ns, to_ns; /* Only the samples between these times, unless `to_ns` is 0. */
    bool timeline;           /* Fill the profile's `moments`. A range needs it. */
    bool no_demangle;
    bool inlines;         /* Give inlined functions their own rows and frames. */
    bool site_lines;      /* Tell call sites apart, and find their lines as those of samples. */
    bool calls_by_thread; /* Fill the profile's `thread_calls`. */
    bool uncalled;        /* Add the program's functions that never ran, as gprof's -z does. */
    /* profile_load sets these two for the steps that follow the reading. */
    bool threads_apart; /* Keep every count by thread. Needs `calls_by_thread`. */
    bool keep_tids;     /* Never let threads share a row to save memory. */
    size_t moments_per_input;
    void (*progress)(size_t files_done, size_t files); /* Called after each file. */
};
