/* user_code.h: tells the user's code from that of the system's libraries and headers. */
#pragma once
#include "profile/profile.h"

/* NULL is allowed. */
bool is_system_header(const char *file);

bool is_system_library(const struct image *image);

/* Whether the function is a system library's, also one that is linked statically. */
bool is_system_function(const struct profile *profile, const struct function *function);

/* A location in the function, with the inlined code of system headers taken off. */
struct location users_line(const struct profile *profile, uint32_t function, uint32_t location);
