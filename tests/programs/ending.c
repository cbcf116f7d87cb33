/* ending HOW: ends, two calls deep, in the way that HOW names. They are not their arcs' first. */
#include "support/program.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

LEAF(leaf)

HELPER void expect_no_handlers(void)
{
    const int fatal[] = {SIGABRT, SIGSEGV, SIGBUS, SIGTERM, SIGINT, SIGILL, SIGFPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        struct sigaction action;
        EXPECT(sigaction(fatal[i], NULL, &action) == 0);
        EXPECT(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
    }
}

COUNTED static void inner(const char *how)
{
    call_times(leaf, 5);
    if (strcmp(how, "exit") == 0)
        exit(3);
    if (strcmp(how, "pthread_exit") == 0)
        pthread_exit(NULL);
    if (strcmp(how, "_exit") == 0)
        _exit(4);
    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "segv") == 0)
        *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
    if (strcmp(how, "term") == 0)
        raise(SIGTERM);
    if (strcmp(how, "kill") == 0)
        raise(SIGKILL);
    if (strcmp(how, "exec") == 0)
        execle("/bin/sh", "sh", "-c", "exit 5", (char *)NULL, (char *[]){NULL});
}

COUNTED static void outer(const char *how)
{
    call_times(leaf, 10);
    inner(how);
    KEEP();
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    EXPECT(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
    expect_no_handlers();
    for (volatile int round = 1; round <= 4; round++)
        outer(round == 4 ? argv[1] : "");
    return 2;
}
