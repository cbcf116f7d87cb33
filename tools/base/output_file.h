/* output_file.h: a file that replaces the old one only once it is whole. One at a time. */
#pragma once
#include "base/error.h"

struct output_file {
    int fd;
    const char *name; /* For messages. */
    char *target;     /* The path with its links followed; NULL if written in place. */
};

/* NULL and "-" are standard output. A device, pipe or open descriptor is written in place. */
bool output_file_open(struct output_file *file, const char *path, struct error *error);

/* `failure` is the errno of any write. A reader that closed its pipe is no failure. */
bool output_file_finish(struct output_file *file, int failure, struct error *error);

/* Leaves the old file as it was. */
void output_file_discard(struct output_file *file);
