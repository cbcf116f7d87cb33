/* 500 threads wait while the first sleeps. Prints the share of a core that the process used then.
 */
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 500, SECONDS = 3 };

static void *wait_for_ever(void *unused)
{
    pause();
    return unused;
}

int main(void)
{
    pthread_t thread;
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&thread, NULL, wait_for_ever, NULL) != 0)
            return 1;
    sleep(1);
    const clock_t before = clock();
    sleep(SECONDS);
    printf("%f\ndone\n", (double)(clock() - before) / CLOCKS_PER_SEC / SECONDS);
}
