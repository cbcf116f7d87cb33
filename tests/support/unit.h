/* unit.h: checks for unit tests. One that fails lets the test go on; main returns unit_finish(). */
#pragma once
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define UNIT_PLACE(what) ((struct unit_place){__FILE__, __LINE__, what})
#define CHECK(condition) unit_check(UNIT_PLACE(#condition), (condition))
#define CHECK_EQUAL(actual, expected)                                                              \
    unit_equal(UNIT_PLACE(#actual), (uint64_t)(actual), (uint64_t)(expected))
#define CHECK_STRING(actual, expected) unit_string(UNIT_PLACE(#actual), (actual), (expected))
#define CHECK_BETWEEN(actual, low, high) unit_between(UNIT_PLACE(#actual), (actual), (low), (high))

struct unit_place {
    const char *file;
    int line;
    const char *what;
};

static unsigned long unit_checks, unit_failures;

static inline bool unit_check(struct unit_place place, bool holds)
{
    unit_checks++;
    if (!holds) {
        unit_failures++;
        fprintf(stderr, "%s:%d: failed: %s\n", place.file, place.line, place.what);
    }
    return holds;
}

static inline void unit_equal(struct unit_place place, uint64_t actual, uint64_t expected)
{
    if (!unit_check(place, actual == expected))
        fprintf(stderr, "  got %" PRId64 ", expected %" PRId64 "\n", (int64_t)actual,
                (int64_t)expected);
}

static inline void unit_string(struct unit_place place, const char *actual, const char *expected)
{
    if (!unit_check(place, actual && expected ? strcmp(actual, expected) == 0 : actual == expected))
        fprintf(stderr, "  got '%s', expected '%s'\n", actual ? actual : "(null)",
                expected ? expected : "(null)");
}

static inline void unit_between(struct unit_place place, double actual, double low, double high)
{
    if (!unit_check(place, actual >= low && actual <= high))
        fprintf(stderr, "  got %g, expected %g to %g\n", actual, low, high);
}

static inline int unit_finish(void)
{
    fprintf(stderr, "%lu of %lu checks failed\n", unit_failures, unit_checks);
    return unit_checks == 0 || unit_failures != 0;
}
