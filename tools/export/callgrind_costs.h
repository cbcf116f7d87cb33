/* callgrind_costs.h: a profile as Callgrind sees one: what each line of each function cost, itself
 * and in each function that it called.
 *
 * Viewers add up the calls into a function to get its total. So a sample is charged only to the
 * outermost call of each function on its stack, and recursion cannot count it twice. */
#pragma once
#include "view/request.h"

/* Callers that are not rows of the profile. Their ids follow those of its functions. */
enum stand_in { STAND_IN_THREAD_START, STAND_IN_FILTERED_OUT, STAND_INS };

struct callgrind_cost {
    uint32_t function, line;
    uint32_t callee; /* NO_ID for the line's own cost. */
    uint64_t calls;
    uint64_t values[PROFILE_EVENTS_MAX];
};

struct callgrind_costs {
    struct callgrind_cost *items;
    size_t count, capacity;
};

/* Of the chosen rows, sorted by function and line. Free with array_free. */
struct callgrind_costs callgrind_costs_of(const struct request *request);
