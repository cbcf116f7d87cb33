/* threads.c: short threads, one after another. Usage: threads COUNT. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *worker(void *finished)
{
    ++*(long *)finished;
    return NULL;
}

int main(int argc, char **argv)
{
    long finished = 0;
    for (long left = argc == 2 ? atol(argv[1]) : 0; left > 0; left--) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, worker, &finished) != 0)
            return 1;
        pthread_join(thread, NULL);
    }
    printf("%ld\n", finished);
    return 0;
}
