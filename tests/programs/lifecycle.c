/* Calls made before main, after it, and while a thread is being taken down. */
#include "support/threading.h"

LEAF(leaf)

static pthread_key_t key;

__attribute__((constructor(101))) COUNTED static void constructor(void)
{
    call_times(leaf, 2);
}

__attribute__((destructor(101))) COUNTED static void destructor(void)
{
    call_times(leaf, 3);
    puts("destroyed");
}

COUNTED static void exit_handler(void)
{
    call_times(leaf, 4);
}

/* Asks to run again, so that it also runs after any destructor of cprof's own. */
COUNTED static void key_destructor(void *value)
{
    int *rounds_left = value;
    call_times(leaf, 5);
    if (--*rounds_left > 0)
        EXPECT(pthread_setspecific(key, rounds_left) == 0);
}

COUNTED static void *worker(void *rounds_left)
{
    EXPECT(pthread_setspecific(key, rounds_left) == 0);
    return NULL;
}

int main(void)
{
    EXPECT(atexit(exit_handler) == 0);
    EXPECT(pthread_key_create(&key, key_destructor) == 0);
    for (int i = 0; i < 10; i++) {
        int rounds_left = 4;
        join_thread(start_thread(worker, &rounds_left, 0));
        EXPECT(rounds_left == 0);
    }
    return 0;
}
