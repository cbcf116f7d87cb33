/* options.h: cprof-run's command line. */
#pragma once
#include "base/error.h"

enum run_action { RUN_PROGRAM, RUN_HELP, RUN_VERSION };

struct run_options {
    enum run_action action;
    bool force;
    char **command; /* Ends with NULL. */
};

/* Also puts each setting in its CPROF_ variable. */
bool run_options_parse(struct run_options *options, int argc, char **argv, struct error *error);

void run_options_print_help(void);
