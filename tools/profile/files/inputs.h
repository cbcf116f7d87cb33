/* inputs.h: finds the files that a user's paths stand for. */
#pragma once
#include "base/error.h"
#include "base/words.h"
#include "profile/profile.h"

struct inputs {
    ARRAY(char *) profiles; /* A file that is named twice counts twice, as in gprof. */
    ARRAY(char *) programs;
    size_t other_runs; /* Files beside the default profile that were passed over. */
};

/* Fails if there is no profile. Call inputs_free either way. */
bool inputs_find(struct inputs *inputs, struct words paths, struct error *error);

/* The same for an option's value, which never stands for the default profile. */
bool inputs_find_named(struct inputs *inputs, const char *path, struct error *error);

void inputs_free(struct inputs *inputs);
