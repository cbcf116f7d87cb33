/* identity.h: opens this process's profile, and says in it who the process is. */
#pragma once
#include <stdbool.h>

/* The program's absolute path, or "" if it is unknown. */
const char *identity_program(void);

void identity_open_profile(bool forked);
