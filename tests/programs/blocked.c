/* Takes a free lock and then waits 600 ms for a held one; before that, waits in other ways. Prints
 * how long it really waited for the lock. Each earlier wait lasts until a byte of input, or its
 * end. */
#include "support/program.h"

#include <pthread.h>
#include <semaphore.h>

static pthread_mutex_t free_lock = PTHREAD_MUTEX_INITIALIZER, held_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char padding[256];
    sem_t ready;
} server;
static int channel[2];

COUNTED static void *holder(void *unused)
{
    pthread_mutex_lock(&held_lock);
    (void)getchar();
    sem_post(&server.ready);
    (void)getchar();
    EXPECT(write(channel[1], "", 1) == 1);
    sleep_ms(600);
    pthread_mutex_unlock(&held_lock);
    return unused;
}

COUNTED static void prepares(void)
{
    char byte;
    EXPECT(sem_wait(&server.ready) == 0);
    EXPECT(read(channel[0], &byte, 1) == 1);
}

COUNTED static void takes_locks(void)
{
    pthread_mutex_lock(&free_lock);
    pthread_mutex_lock(&held_lock); /* It waits here. */
    pthread_mutex_unlock(&held_lock);
    pthread_mutex_unlock(&free_lock);
    KEEP();
}

int main(void)
{
    pthread_t thread;
    EXPECT(pipe(channel) == 0 && sem_init(&server.ready, 0, 0) == 0);
    EXPECT(pthread_create(&thread, NULL, holder, NULL) == 0);
    prepares();
    const int64_t start = clock_us(CLOCK_MONOTONIC);
    takes_locks();
    printf("%f\n", (double)(clock_us(CLOCK_MONOTONIC) - start) / 1e6);
    EXPECT(pthread_join(thread, NULL) == 0);
    burn_ms(100);
}
