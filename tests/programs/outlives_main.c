/* A thread loads a library after the main thread has exited, and an exit handler forks. */
#include "support/process.h"
#include "support/threading.h"

#include <dlfcn.h>

static pthread_t main_thread;
/* Every thread has this on its stack, cprof's too. */
_Thread_local char large[5 << 20];

COUNTED static void *survivor(void *unused)
{
    join_thread(main_thread);
    sleep_ms(20);
    void *library = dlopen("./plugin.so", RTLD_LAZY);
    EXPECT(library);
    ((void (*)(long, long))dlsym(library, "entry"))(3, 0);
    return unused;
}

/* On whichever thread ends last. */
COUNTED static void at_exit(void)
{
    if (fork() == 0) {
        sleep_ms(20);
        _exit(0);
    }
    expect_exit(-1, 0);
}

int main(void)
{
    EXPECT(atexit(at_exit) == 0);
    main_thread = pthread_self();
    start_thread(survivor, NULL, 2 * sizeof large);
    pthread_exit(NULL);
}
