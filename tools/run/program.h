/* program.h: finds and starts a program as a shell would. */
#pragma once
#include "base/error.h"

enum { STATUS_CANNOT_EXECUTE = 126, STATUS_NOT_FOUND = 127 };

/* A new string: `name` if it has a slash, else its place on the PATH; NULL if it has none. */
char *find_program(const char *name);

/* A new string: the program that a script's #! line runs, looking through env. NULL for other
 * files. */
char *script_interpreter(const char *path);

/* Returns only on failure, with the status to exit with. */
int execute(const char *path, char **command, struct error *error);
