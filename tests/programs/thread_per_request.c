/* thread_per_request THREADS: one after another, each follows the same 16,384 arcs. The nth also
 * makes n calls of `extra`, and the last spends some time. */
#include "support/many_functions.h"
#include "support/threading.h"

LEAF(extra)

static long threads;

COUNTED static void *request(void *number)
{
    EXPECT(pthread_setname_np(pthread_self(), "request") == 0);
    call_every_pair();
    call_times(extra, *(long *)number);
    if (*(long *)number == threads)
        burn_ms(100);
    return NULL;
}

int main(int argc, char **argv)
{
    threads = number_argument(argc, argv, 1, 1);
    for (long number = 1; number <= threads; number++)
        join_thread(start_thread(request, &number, 0));
    return 0;
}
