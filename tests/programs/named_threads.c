/* Two threads with names, one from C11's thrd_create, and a third that runs no hook. */
#include "support/threading.h"

#include <threads.h>

LEAF(leaf)

COUNTED static void *reader(void *unused)
{
    EXPECT(pthread_setname_np(pthread_self(), "reader") == 0);
    call_times(leaf, 10);
    return unused;
}

COUNTED static int writer(void *unused)
{
    (void)unused;
    call_times(leaf, 20);
    EXPECT(pthread_setname_np(pthread_self(), "writer") == 0);
    return -7;
}

UNCOUNTED static void *without_hooks(void *unused)
{
    burn_ms(150);
    return unused;
}

int main(void)
{
    thrd_t thread;
    int result = 0;
    run_threads(1, reader);
    EXPECT(thrd_create(&thread, writer, NULL) == thrd_success);
    EXPECT(thrd_join(thread, &result) == thrd_success && result == -7);
    run_threads(1, without_hooks);
    return 0;
}
