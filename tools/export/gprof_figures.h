/* gprof_figures.h: the figures that both parts of gprof's layout show. */
#pragma once
#include "view/request.h"

struct gprof {
    struct output *out;
    const struct request *request;
    const struct profile *profile;
    uint32_t event;       /* A time, or NO_ID. */
    double period, whole; /* In seconds. */
};

double gprof_seconds(const struct gprof *gprof, struct measure measure);
double gprof_percent(const struct gprof *gprof, double seconds);

/* Self for code without hooks, below which nothing is recorded. */
double gprof_total(const struct gprof *gprof, const struct function *function);

/* gprof's "calls" leave out those that a function makes to itself. */
uint64_t gprof_calls(const struct gprof *gprof, uint32_t function);

/* A column of seconds that depends on totals: "-" if they were not measured. */
void gprof_put_measured(const struct gprof *gprof, int width, double value);
