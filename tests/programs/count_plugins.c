/* count_plugins ROUNDS: opens two plugins in turn, which the loader puts at one address, while
 * another thread makes calls. Built with -DPLUGIN=NAME it is a plugin. */
#include "support/process.h"
#include "support/threading.h"

#include <dlfcn.h>

void in_program(void);
void run(long times);

#ifdef PLUGIN
COUNTED static void PLUGIN(long times)
{
    for (long i = 0; i < times; i++)
        in_program();
    KEEP();
}

__attribute__((constructor)) COUNTED static void starts(void)
{
    PLUGIN(1);
    KEEP();
}

void run(long times)
{
    PLUGIN(times);
    KEEP();
}
#else
static volatile bool is_done;

COUNTED void in_program(void)
{
    static volatile int sink;
    sink = sink + 1;
}

COUNTED static bool asks(void)
{
    return is_done;
}

static void *keeps_calling(void *unused)
{
    long calls = 1;
    for (; !asks(); calls++)
        sched_yield();
    printf("%ld\n", calls);
    return unused;
}

static void use(const char *path, long times)
{
    void *plugin = dlopen(path, RTLD_LAZY);
    EXPECT(plugin);
    ((void (*)(long))dlsym(plugin, "run"))(times);
    EXPECT(dlclose(plugin) == 0);
}

int main(int argc, char **argv)
{
    const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    const pthread_t other = start_thread(keeps_calling, NULL, 0);
    for (long round = 0; round < rounds; round++) {
        use("./first.so", 9999);
        use("./second.so", 9);
        if (!has_argument(argc, argv, "emulated"))
            expect_steady_memory(round, rounds);
    }
    is_done = true;
    join_thread(other);
    return 0;
}
#endif
