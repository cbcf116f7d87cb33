/* format_2.h: the arcs and slots of formats 1 and 2, whose other records are as today's. */
#pragma once
#include "cprof_format.h"

enum { FORMAT_2 = 2 };

/* Some of an arc's calls. Format 1 has no slots, and `arc` means nothing in it. */
struct format_2_tally {
    uint64_t arc; /* The address that the arc had in the process; 0 in an empty slot. */
    uint64_t calls;
    int64_t seqs;
};

/* A place in a hash table. Most of an arc's calls were counted in its slots. */
struct format_2_slot {
    struct format_2_tally tally;
    uint64_t unused;
};

struct format_2_arc {
    struct format_2_tally tally;
    uint64_t callee, unused_1, pc, site, unused_2, first_seq, unused_3;
    cprof_ref caller;
    uint16_t flags; /* Only the low byte means anything. */
    cprof_module_id pc_module, site_module, callee_module;
    uint32_t unused_4;
};

_Static_assert(sizeof(struct format_2_arc) == 96, "arc layout");
_Static_assert(sizeof(struct format_2_slot) == 32, "slot layout");
