#include "sources/heap/functions.h"

#define FREES(name)                                                                                \
    {                                                                                              \
        name, HEAP_FREES, NO_ARGUMENT, NO_ARGUMENT                                                 \
    }
/* Each operator has a form for objects and one for arrays. */
#define NEW(parameters)                                                                            \
    {"_Znwm" parameters, HEAP_ALLOCATES, 0, NO_ARGUMENT},                                          \
    {                                                                                              \
        "_Znam" parameters, HEAP_ALLOCATES, 0, NO_ARGUMENT                                         \
    }
#define DELETE(parameters) FREES("_ZdlPv" parameters), FREES("_ZdaPv" parameters)
#define SIZED "m"
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

const struct heap_function heap_functions[] = {
    {"malloc", HEAP_ALLOCATES, 0, NO_ARGUMENT},
    {"calloc", HEAP_ALLOCATES, 1, 0},
    {"realloc", HEAP_REALLOCATES, 1, NO_ARGUMENT},
    {"reallocarray", HEAP_REALLOCATES, 2, 1},
    {"aligned_alloc", HEAP_ALLOCATES, 1, NO_ARGUMENT},
    {"memalign", HEAP_ALLOCATES, 1, NO_ARGUMENT},
    {"posix_memalign", HEAP_ALLOCATES_INTO, 2, NO_ARGUMENT},
    {"valloc", HEAP_ALLOCATES, 0, NO_ARGUMENT},
    {"pvalloc", HEAP_ALLOCATES, 0, NO_ARGUMENT},
    FREES("free"),
    FREES("free_sized"),
    FREES("free_aligned_sized"),
    /* jemalloc's and tcmalloc's own, whose blocks mix with malloc's. */
    {"mallocx", HEAP_ALLOCATES, 0, NO_ARGUMENT},
    {"rallocx", HEAP_REALLOCATES, 1, NO_ARGUMENT},
    FREES("dallocx"),
    FREES("sdallocx"),
    FREES("tc_free_sized"),
    NEW(""),
    NEW(NOTHROW),
    NEW(ALIGNED),
    NEW(ALIGNED NOTHROW),
    DELETE(""),
    DELETE(SIZED),
    DELETE(NOTHROW),
    DELETE(ALIGNED),
    DELETE(SIZED ALIGNED),
    DELETE(ALIGNED NOTHROW),
    {0},
};
