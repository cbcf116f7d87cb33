#include "report/released_options.h"

#include "base/memory.h"

#include <string.h>

/* Each release adds a list of its new options, and changes no other. */
static const char *const *const releases[] = {
    (const char *const[]){"flat",
                          "call-graph",
                          "tree",
                          "lines",
                          "waiting",
                          "annotate",
                          "disassemble",
                          "images",
                          "threads",
                          "overhead",
                          "dump",
                          "call-sites",
                          "function",
                          "image",
                          "thread",
                          "events",
                          "event",
                          "sort",
                          "top",
                          "since",
                          "diff",
                          "fail-above",
                          "time-from",
                          "format",
                          "output",
                          "brief",
                          "color",
                          "colour",
                          "no-demangle",
                          "demangle",
                          "debug-dir",
                          "source-dir",
                          "directory-path",
                          "help",
                          "version",
                          "flat-profile",
                          "no-flat-profile",
                          "graph",
                          "no-graph",
                          "annotated-source",
                          "line",
                          "display-unused-functions",
                          "sum",
                          NULL},
};

size_t option_release(const char *name)
{
    for (size_t release = 0; release < COUNT_OF(releases); release++)
        for (const char *const *option = releases[release]; *option; option++)
            if (!strcmp(*option, name))
                return release;
    return COUNT_OF(releases);
}
