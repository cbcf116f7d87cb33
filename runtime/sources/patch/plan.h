/* plan.h: decides which calls and jumps of an image get which probes. No code is written yet. */
#pragma once
#include "sources/patch/imported.h"
#include "sources/patch/patched.h"
#include "sources/patch/register_calls.h"
#include "sources/patch/windows.h"

/* A direct call that is to go to a probe. */
struct retargeted_call {
    uintptr_t end;
    const struct probe *probe;
    struct retargeted_call *next;
};

struct plan {
    struct patched *image;
    bool counts_entries;
    struct survey survey;
    struct imported_table imports;
    struct windows windows;
    struct index by_call_target; /* The probes of calls that do not lead to a counted entry. */
    struct index bracket_places;
    struct retargeted_call *retargeted;
    struct register_calls register_calls;
    size_t probe_capacity;
};

/* Given the survey and the imports. False without memory. */
bool plan_probes(struct plan *plan);

/* The probe that a direct call of this address must go to instead; NULL if none. */
struct probe *plan_probe_of_call(const struct plan *plan, uintptr_t target);

/* Whether all that enters the function goes to a stub, which then counts or redirects it. */
static inline bool has_entry_stub(const struct function *function)
{
    return function->window &&
           !(function->flags & (FUNCTION_PART | FUNCTION_OPAQUE | FUNCTION_HIDDEN_LOOP));
}

/* Visits the return address of each direct call:
 *     for (uintptr_t end = 0; plan_next_call(plan, &end);) */
static inline bool plan_next_call(const struct plan *plan, uintptr_t *end)
{
    const struct survey *survey = &plan->survey;
    for (size_t offset = *end ? *end + 1 - survey->start : 0; offset <= survey->end - survey->start;
         offset = (offset | 63) + 1) {
        const uint64_t rest = survey->calls[offset / 64] >> offset % 64;
        if (rest) {
            *end = survey->start + offset + (size_t)__builtin_ctzll(rest);
            return true;
        }
    }
    return false;
}
