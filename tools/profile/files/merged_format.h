/* merged_format.h: the records of a CPROF_FILE_MERGED file. See cprof(5).
 *
 * Items name one another by index within their kind, with NO_ID for none, and only ever name items
 * that come earlier in the file. A cprof_ref leads to a string in a CPROF_TAG_TEXT record. */
#pragma once
#include "cprof_format.h"

enum merged_tag {
    MERGED_TAG_IMAGE = CPROF_TAG_FIRST_MERGED,
    MERGED_TAG_PROCESS,
    MERGED_TAG_THREAD,
    MERGED_TAG_EVENT,
    MERGED_TAG_FUNCTION,
    MERGED_TAG_COPY,
    MERGED_TAG_INLINING,
    MERGED_TAG_LOCATION,
    MERGED_TAG_ARC,
    MERGED_TAG_SITE,
    MERGED_TAG_FRAME,
    MERGED_TAG_SAMPLE,
    MERGED_TAG_NOTE = MERGED_TAG_SAMPLE + 2,
    MERGED_TAG_LIMIT, /* The tag before notes, and all from here on, are facts: see facts.c. */
};

enum merged_flags {
    MERGED_CALLS_KNOWN = 1 << 0,  /* Threads, functions and arcs. */
    MERGED_SEQS_KNOWN = 1 << 1,   /* Functions and arcs. */
    MERGED_HAS_SYMBOL = 1 << 2,   /* Functions. */
    MERGED_INLINED_CALL = 1 << 3, /* Locations. */

    MERGED_BORROWED = 1 << 4, /* Processes: the run that lent its time. */
    MERGED_DAMAGED = 1 << 5,  /* Processes: some calls are missing. */

    MERGED_CALLS_INEXACT = 1 << 6, /* Functions. */
    MERGED_INDIRECT = 1 << 7,      /* Arcs. */

    MERGED_CALLS_DROPPED = 1 << 8, /* Processes: counted, but a filter made the counts unknown. */
};

struct merged_image {
    uint64_t file_size, file_mtime_ns;
    cprof_ref path, build_id;
    uint32_t module_flags, reserved;
};

struct merged_process {
    uint64_t run_id, start_ns, wall_ns, cpu_ns, paused_cpu_ns;
    uint32_t pid, parent_pid, program, hooks, process_flags, state, flags;
    cprof_ref host, directory, command;
    uint32_t argument_count, reserved;
    uint64_t paused_ns, timeline_ns;
};

struct merged_thread {
    uint64_t threads, calls, cpu_ns;
    uint32_t process, tid, flags;
    cprof_ref name;
};

struct merged_event {
    uint64_t period, expected;
    cprof_ref name, unavailable;
};

struct merged_function {
    uint64_t address, size, call_seqs;
    cprof_ref symbol, file, unit;
    uint32_t line, ordinal, image, flags;
    cprof_ref folded_symbols;
};

/* A further image that holds the function. */
struct merged_copy {
    uint32_t function, image;
};

struct merged_inlining {
    cprof_ref symbol, file, call_file;
    uint32_t line, call_line, outer;
};

struct merged_location {
    uint64_t address;
    cprof_ref file;
    uint32_t line, image, inlining, flags, reserved;
};

struct merged_arc {
    uint64_t call_seqs, first_seq;
    uint32_t caller, callee, flags, reserved;
};

struct merged_site {
    uint64_t calls;
    uint32_t arc, location;
};

struct merged_frame {
    uint32_t parent, function, site;
    uint32_t counted_site_plus_one; /* 0 for none. */
};

/* With no frame it is overhead.  */
struct merged_sample {
    uint64_t value, hits;
    double variance;
    uint32_t thread, frame, location, event;
};

struct merged_note {
    cprof_ref code, message;
};
