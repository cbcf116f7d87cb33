/* memory.h: allocation that ends the tool when it fails, and growable arrays. */
#pragma once
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* `count` zeroed items; never NULL. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *text) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Returns `items` with room for `needed` of them. New room is not zeroed. */
void *array_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Zero is an empty array. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define array_reserve(array, needed)                                                               \
    ((array)->items =                                                                              \
         array_grow((array)->items, &(array)->capacity, needed, sizeof *(array)->items))

/* The value may be a compound literal. It must not itself change the array. */
#define array_push(array, ...)                                                                     \
    do {                                                                                           \
        if ((array)->count == (array)->capacity)                                                   \
            array_reserve(array, (array)->count + 1);                                              \
        (array)->items[(array)->count] = (__VA_ARGS__);                                            \
        (array)->count++;                                                                          \
    } while (0)

#define array_sort(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

#define array_free(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define COUNT_OF(table) (sizeof(table) / sizeof *(table))

/* Negative, zero or positive, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The same for texts. NULL, which stands for unknown, comes last. */
static inline int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : a && b ? strcmp(a, b) : a ? -1 : 1;
}
