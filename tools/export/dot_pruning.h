/* dot_pruning.h: the part of a call graph that is worth drawing. */
#pragma once
#include "view/request.h"

struct drawn_arc {
    uint32_t caller, callee;
    uint32_t arc; /* NO_ID for a path through functions that are not drawn. */
    double share;
};

struct drawing {
    const struct profile *profile;
    bool by_samples; /* Shares are of the first event; otherwise of all calls. */
    bool *drawn;     /* By function. */
    ARRAY(uint32_t) functions;
    ARRAY(struct drawn_arc) arcs;
};

/* Exactly the chosen rows under --top or if they are few; otherwise those that matter most. */
void drawing_choose(struct drawing *drawing, const struct request *request);
void drawing_free(struct drawing *drawing);

/* From 0 to 1. Where totals were not measured, the second is the first. */
double drawing_self_share(const struct drawing *drawing, uint32_t function);
double drawing_total_share(const struct drawing *drawing, uint32_t function);
