/* thread_exit ROUNDS: threads that leave by pthread_exit or are cancelled, two calls deep. */
#include "support/process.h"
#include "support/threading.h"

LEAF(leaf)

COUNTED static void clean_up(void *unused)
{
    (void)unused;
    leaf();
    KEEP();
}

COUNTED static void exits(void *result)
{
    pthread_exit(result);
}

COUNTED static void waits(void)
{
    for (;;)
        pause();
}

COUNTED static void *worker(void *result)
{
    pthread_cleanup_push(clean_up, NULL);
    if (result)
        exits(result);
    else
        waits();
    pthread_cleanup_pop(0);
    return NULL;
}

int main(int argc, char **argv)
{
    const long rounds = number_argument(argc, argv, 1, 1);
    for (long round = 0; round < rounds; round++) {
        EXPECT(join_thread(start_thread(worker, argv, 0)) == argv);
        /* Often already pending when the first hook runs, which must not be a cancellation point.
         */
        pthread_t victim = start_thread(worker, NULL, 0);
        EXPECT(pthread_cancel(victim) == 0);
        EXPECT(join_thread(victim) == PTHREAD_CANCELED);
        if (rounds >= 10000)
            expect_steady_memory(round, rounds);
    }
    return 0;
}
