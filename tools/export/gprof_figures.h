/* gprof_figures.h: the figures that both parts of gprof's layout show. */
#pragma once
#include "export/gprof_estimate.h"
#include "view/request.h"

struct gprof {
    struct output *out;
    const struct request *request;
    const struct profile *profile;
    uint32_t event;                 /* A time, or NO_ID. */
    double period, whole;           /* In seconds. */
    struct gprof_estimate estimate; /* Zero if totals were measured. */
};

double gprof_seconds(const struct gprof *gprof, struct measure measure);
double gprof_percent(const struct gprof *gprof, double seconds);

/* Self for code without hooks, below which nothing is recorded. */
double gprof_total(const struct gprof *gprof, const struct function *function);

/* gprof's "calls" leave out those that a function makes to itself. */
uint64_t gprof_calls(const struct gprof *gprof, uint32_t function);
