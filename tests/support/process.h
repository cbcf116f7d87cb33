/* process.h: lets a test program watch itself and its children. Nothing here has hooks. */
#pragma once
#include "program.h"

#include <stdbool.h>
#include <sys/wait.h>

/* The first fields of /proc/self/statm. */
enum memory_kind { MEMORY_MAPPED, MEMORY_RESIDENT };

HELPER long memory_kb(enum memory_kind kind)
{
    char line[200], *field = line;
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(line, sizeof line, file));
    fclose(file);
    long pages = strtol(field, &field, 10);
    if (kind == MEMORY_RESIDENT)
        pages = strtol(field, NULL, 10);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

/* Call it in each round of a loop: after the first tenth, memory must stop growing. */
HELPER void expect_steady_memory(long round, long rounds)
{
    static long warm_kb;
    if (round == rounds / 10)
        warm_kb = memory_kb(MEMORY_RESIDENT);
    if (round == rounds - 1)
        EXPECT(memory_kb(MEMORY_RESIDENT) - warm_kb < 2048);
}

/* -1 is any child. */
HELPER void expect_exit(pid_t child, int code)
{
    int status = 0;
    EXPECT(waitpid(child, &status, 0) > 0);
    if (WIFSIGNALED(status))
        fprintf(stderr, "a child died of signal %d\n", WTERMSIG(status));
    EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == code);
}

HELPER bool has_argument(int argc, char **argv, const char *word)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], word) == 0)
            return true;
    return false;
}
