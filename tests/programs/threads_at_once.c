/* Hundreds of threads meet new arcs at the same time. Prints how often they slept. */
#include "support/many_functions.h"
#include "support/threading.h"

#include <sys/resource.h>

enum { THREADS = 500, PAIRS = 1000 };

static pthread_barrier_t start;

COUNTED static void *worker(void *unused)
{
    pthread_barrier_wait(&start);
    for (int pair = 0; pair < PAIRS; pair++)
        follow_path((const int[]){pair / FUNCTIONS, pair % FUNCTIONS, END_OF_PATH});
    return unused;
}

int main(void)
{
    EXPECT(pthread_barrier_init(&start, NULL, THREADS) == 0);
    run_threads(THREADS, worker);
    struct rusage usage;
    EXPECT(getrusage(RUSAGE_SELF, &usage) == 0);
    printf("%ld\n", usage.ru_nvcsw);
    return 0;
}
