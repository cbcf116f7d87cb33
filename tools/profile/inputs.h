/* inputs.h: finds the files that a user's paths stand for. */
#pragma once
#include "profile/load.h"

struct inputs {
    ARRAY(char *) profiles; /* Each file once. */
    ARRAY(char *) programs;
};

/* Fails if there is no profile. Call inputs_free either way. */
bool inputs_find(struct inputs *inputs, struct words paths, struct error *error);
void inputs_free(struct inputs *inputs);
