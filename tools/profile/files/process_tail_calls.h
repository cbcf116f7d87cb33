/* process_tail_calls.h: a function that ends in a tail call has left the stack, but --count gives
 * it that call, so it needs the time too. */
#pragma once
#include "base/map.h"
#include "base/memory.h"
#include "cprof_format.h"

struct process_reader;

struct pointer_target {
    uint32_t function, next_of_site;
};

/* What the counts say about calls through pointers and the PLT. Zero is empty. */
struct tail_calls {
    struct map jumps;   /* The pairs of a function and one that it jumped to. */
    struct map entered; /* A target, by return address and function; the first, with NO_ID. */
    ARRAY(struct pointer_target) targets;
};

void note_tail_call(struct process_reader *reader, uint32_t caller, uint32_t callee);
void note_plain_call(struct process_reader *reader, const struct cprof_call *call, uint32_t callee);

/* The function that a sampled call entered, if that went on to `callee`. NO_ID if it entered
 * `callee` itself, or nothing says. Ask once all counts are read. */
uint32_t tail_caller(struct process_reader *reader, const struct cprof_stack_call *call,
                     uint32_t callee);

void tail_calls_free(struct tail_calls *calls);
