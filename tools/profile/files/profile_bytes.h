/* profile_bytes.h: a profile's bytes, from a file, a pipe or the standard input, gzip'ed or not. */
#pragma once
#include "base/error.h"
#include <stddef.h>
#include <stdint.h>

/* The path that stands for `-`, so that messages read well. */
#define STANDARD_INPUT "(standard input)"

/* Whether the bytes begin as a profile does, or are the beginning of that beginning. */
bool profile_has_magic(const uint8_t *bytes, size_t size);

/* All of it, allocated and decompressed. Reads no further than the start of what is no profile. */
bool read_profile_bytes(const char *path, uint8_t **bytes, size_t *size, bool *is_locked,
                        struct error *error);
