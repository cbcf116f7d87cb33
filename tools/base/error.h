/* error.h: why something failed, in words for the user. */
#pragma once
#include <stdbool.h>

struct error {
    char message[1024];
};

/* Sets the message and returns false, so that a caller can `return fail(error, ...)`. */
bool fail(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
