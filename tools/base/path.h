/* path.h: file names as text. */
#pragma once
#include <stddef.h>

/* What follows the last slash. */
const char *last_component(const char *path);

/* How many bytes two paths have in common at their ends. */
size_t shared_path_suffix(const char *first, const char *second);
