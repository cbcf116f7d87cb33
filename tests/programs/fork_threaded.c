/* Forks from a thread while others are in the hooks, making new arcs and new threads. */
#include "support/many_functions.h"
#include "support/process.h"
#include "support/threading.h"

#include <stdatomic.h>

LEAF(in_child)

static atomic_bool done;

COUNTED static void *short_lived(void *unused)
{
    return unused;
}

COUNTED static void *caller(void *rounds)
{
    do {
        call_every_pair();
        run_threads(2, short_lived);
        ++*(long *)rounds;
    } while (!atomic_load(&done));
    return NULL;
}

COUNTED static void *forker(void *unused)
{
    for (int i = 0; i < 30; i++) {
        if (fork() == 0) {
            call_times(in_child, 10);
            _exit(0);
        }
        expect_exit(-1, 0);
    }
    return unused;
}

int main(void)
{
    long rounds[2] = {0, 0};
    pthread_t first = start_thread(caller, &rounds[0], 0);
    pthread_t second = start_thread(caller, &rounds[1], 0);
    run_threads(1, forker);
    atomic_store(&done, true);
    join_thread(first);
    join_thread(second);
    printf("%ld\n", rounds[0] + rounds[1]);
    return 0;
}
