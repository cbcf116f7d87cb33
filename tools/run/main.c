/* cprof-run: sets the runtime's variables and becomes the program, whose streams, signals and
 * exit status therefore need no forwarding. */
#include "base/escape.h"
#include "base/memory.h"
#include "cprof_format.h"
#include "run/environment.h"
#include "run/latency_names.h"
#include "run/obstacles.h"
#include "run/options.h"
#include "run/program.h"
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { STATUS_USAGE = 2, STATUS_CANNOT_PROFILE = 125 };

static void complain(const struct error *error, const char *advice)
{
    char *message = escaped_copy(error->message);
    fprintf(stderr, "cprof-run: %s\n%s", message, advice);
    free(message);
}

static bool load_runtime_into(const char *path, bool force, struct error *error)
{
    char *library = find_runtime(error);
    if (!library)
        return false;
    enum obstacle obstacle = find_obstacle(path, library, error);
    if (obstacle == OBSTACLE_BLOCKS && force)
        complain(error, "");
    bool ready = obstacle == OBSTACLE_NO_PRELOAD ||
                 ((obstacle == OBSTACLE_NONE || force) && preload_runtime(library, error));
    free(library);
    return ready;
}

/* Returns only on failure. */
static int run(const struct run_options *options, const char *outer_output)
{
    struct error error;
    int status = STATUS_CANNOT_PROFILE;
    const char *name = options->command[0];
    char *path = find_program(name);
    if (!path) {
        status = STATUS_NOT_FOUND;
        bool here = access(name, X_OK) == 0;
        fail(&error, "%s: command not found%s%s", name, here ? "; for the file here, use ./" : "",
             here ? name : "");
    } else if (mangle_latency_names(path, &error) &&
               load_runtime_into(path, options->force, &error) && start_run(outer_output, &error)) {
        status = execute(path, options->command, &error);
    }
    complain(&error, "");
    free(path);
    return status;
}

static int print_information(enum run_action action)
{
    if (action == RUN_HELP)
        run_options_print_help();
    else
        puts("cprof-run " CPROF_VERSION);
    if (fflush(stdout) == 0)
        return EXIT_SUCCESS;
    fprintf(stderr, "cprof-run: cannot write to standard output: %s\n", strerror(errno));
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    const char *inherited = getenv("CPROF_OUTPUT");
    char *outer_output = inherited ? copy_string(inherited) : NULL;
    struct run_options options;
    struct error error;
    int status = STATUS_USAGE;
    if (!run_options_parse(&options, argc, argv, &error))
        complain(&error, "Try 'cprof-run --help'.\n");
    else if (options.action == RUN_PROGRAM)
        status = run(&options, outer_output);
    else
        status = print_information(options.action);
    free(outer_output);
    return status;
}
