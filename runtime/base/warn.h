/* warn.h: the only thing the runtime ever prints. */
#pragma once

/* Notes which file stderr is. If a daemon later reuses the descriptor, warnings are dropped. */
void warn_start(void);

/* Writes "cprof: ", the strings and a newline to stderr, at once. */
#define warn(...) warn_parts((const char *const[]){__VA_ARGS__, 0})
void warn_parts(const char *const *parts);

/* Words for a negative errno. strerror is not safe in a signal handler. */
const char *error_words(int error);
