/* subprocess.h: runs another program from the PATH and reads what it prints, without a shell. */
#pragma once
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct subprocess {
    pid_t pid;
    FILE *output;
};

enum subprocess_errors { ERRORS_DISCARDED, ERRORS_IN_OUTPUT };

/* `arguments` ends with NULL. False, with errno set, if the program cannot be started. */
bool subprocess_start(struct subprocess *child, const char *const *arguments,
                      enum subprocess_errors errors);

/* Writes to its standard input. False, and no SIGPIPE, if it has gone. */
bool subprocess_send(const struct subprocess *child, const char *text);

/* Waits for it to end. True if it exited with status 0. */
bool subprocess_finish(struct subprocess *child);
