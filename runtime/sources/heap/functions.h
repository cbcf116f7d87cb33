/* functions.h: the functions that allocate and free, by name, and what their arguments mean. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum heap_action {
    HEAP_ALLOCATES,
    HEAP_ALLOCATES_INTO, /* Returns 0, with the block in the place that the first argument names. */
    HEAP_REALLOCATES,    /* The first argument is the old block, as it is for the next. */
    HEAP_FREES,
};

enum { HEAP_ARGUMENTS = 3, NO_ARGUMENT = HEAP_ARGUMENTS };

struct heap_function {
    const char *name;
    enum heap_action action;
    uint8_t size, count; /* The arguments whose product is the bytes requested. */
};

/* Ends with a row that has no name. */
extern const struct heap_function heap_functions[];

/* Whether it is one of C++'s operators, which as a rule only call the others. */
static inline bool is_operator(const struct heap_function *function)
{
    return function->name[0] == '_';
}
