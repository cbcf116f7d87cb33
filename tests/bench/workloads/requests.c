/* requests.c: a thread for each request, over the same 16,384 arcs. Usage: requests COUNT. */
#include <pthread.h>

#include "../../support/many_functions.h"

static void *request(void *finished)
{
    call_every_pair();
    ++*(long *)finished;
    return NULL;
}

int main(int argc, char **argv)
{
    long finished = 0;
    for (long left = number_argument(argc, argv, 1, 0); left > 0; left--) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, request, &finished) != 0)
            return 1;
        pthread_join(thread, NULL);
    }
    printf("%ld\n", finished);
    return 0;
}
