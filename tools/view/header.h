/* header.h: what a text report says before its views: the run, the events and the notes. */
#pragma once
#include "view/request.h"

void print_header(struct output *out, const struct request *request);

/* The command of the process that the report is mostly about, escaped. */
void put_command(struct output *out, const struct profile *profile);
