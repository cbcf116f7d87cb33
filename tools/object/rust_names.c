#include "object/rust_names.h"

#include "base/memory.h"
#include "base/subprocess.h"
#include "object/names.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

/* Back-references let a short symbol stand for a name without end, so c++filt gets a time limit. */
enum { LONGEST_NAME = 1 << 16, PATIENCE_SECONDS = 5, MAX_FAILURES = 2, HASH_DIGITS = 16 };

static struct {
    struct subprocess child; /* One serves for all symbols, a line each, and ends with its input. */
    int failures;
    bool missed;
} filter;

bool is_rust_symbol(const char *symbol)
{
    /* A v0 path ends in a crate, written Cs and a hash. */
    if (strncmp(symbol, "_R", 2) == 0)
        return symbol[2] && strchr("NIMXY", symbol[2]) && strstr(symbol, "Cs");
    if (strncmp(symbol, "_ZN", 3) != 0)
        return false;
    for (const char *hash = symbol; (hash = strstr(hash, "17h"));) {
        hash += strlen("17h");
        if (strspn(hash, "0123456789abcdef") == HASH_DIGITS && hash[HASH_DIGITS] == 'E')
            return true;
    }
    return false;
}

static bool start_filter(void)
{
    static const char *const arguments[] = {"c++filt", "--no-verbose", NULL};
    filter.missed = !subprocess_start(&filter.child, arguments, ERRORS_DISCARDED);
    const struct timeval limit = {.tv_sec = PATIENCE_SECONDS};
    if (!filter.missed)
        setsockopt(fileno(filter.child.output), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    return !filter.missed;
}

char *demangle_rust(const char *symbol)
{
    static char name[LONGEST_NAME];
    if (filter.missed || filter.failures == MAX_FAILURES || strchr(symbol, '\n') ||
        (!filter.child.output && !start_filter()))
        return NULL;
    char *line = format_string("%s\n", symbol);
    const bool answered = subprocess_send(&filter.child, line) &&
                          fgets(name, sizeof name, filter.child.output) && strchr(name, '\n');
    free(line);
    if (answered)
        return format_string("%.*s", (int)strcspn(name, "\n"), name);
    kill(filter.child.pid, SIGKILL);
    subprocess_finish(&filter.child);
    filter.failures++;
    return NULL;
}

bool rust_demangler_was_missed(void)
{
    return filter.missed;
}
