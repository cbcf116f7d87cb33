/* next.h: finds the definition that one of our wrappers stands in front of. */
#pragma once
#include <stdbool.h>

typedef void (*any_function)(void);

bool is_dynamically_linked(void);

/* Looks it up once, into `cache`. NULL in a static program. Keeps errno. */
any_function next_function(any_function *cache, const char *name);

#define WRAPPER __attribute__((visibility("default")))

/* The next definition of a function, with its type. */
#define NEXT(name)                                                                                 \
    (__extension__({                                                                               \
        static any_function cache;                                                                 \
        (__typeof__(&(name)))next_function(&cache, #name);                                         \
    }))
