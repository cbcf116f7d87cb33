/* dump.h: a profile's records as they are in the file. */
#pragma once
#include "profile/load.h"
#include "view/table.h"

bool print_dump(struct output *out, const struct style *style, struct words paths,
                struct error *error);
