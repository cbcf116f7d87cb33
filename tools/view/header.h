/* header.h: what a text report says before its views: the run, the events and the notes. */
#pragma once
#include "view/request.h"

void print_header(struct output *out, const struct request *request);
