/* Calls into libc a known number of times, including the calls that are hard to stand in for. */
#include "support/process.h"
#include "support/threading.h"

#include <dlfcn.h>
#include <setjmp.h>

COUNTED static void asks_often(void)
{
    for (int i = 0; i < 12000; i++)
        EXPECT(getpid() > 0);
}

COUNTED static void asks_seldom(void)
{
    for (int i = 0; i < 345; i++)
        EXPECT(getpid() > 0);
}

COUNTED static void *asks_in_parallel(void *unused)
{
    for (int i = 0; i < 250000; i++) {
        unsigned seed = 1;
        EXPECT(rand_r(&seed) >= 0);
    }
    return unused;
}

COUNTED static void jumps(void)
{
    jmp_buf place;
    volatile int landings = 0;
    if (setjmp(place) != 0)
        landings++;
    if (landings < 3)
        longjmp(place, 1);
}

COUNTED static void borrows_stack(void)
{
    pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): under test. */
    if (child == 0)
        _exit(6);
    expect_exit(child, 6);
}

/* Found only through the run path of whoever seems to be calling. */
COUNTED static void loads(void)
{
    void *plugin = dlopen("libbeside.so", RTLD_LAZY);
    EXPECT(plugin);
    ((void (*)(long, long))dlsym(plugin, "entry"))(1, 0);
    EXPECT(dlclose(plugin) == 0);
}

COUNTED static void takes_address(void)
{
    int (*volatile function)(unsigned *) = rand_r;
    Dl_info found;
    EXPECT(dladdr((void *)function, &found) && (void *)function == dlsym(RTLD_DEFAULT, "rand_r"));
}

int main(void)
{
    takes_address();
    asks_often();
    asks_seldom();
    run_threads(4, asks_in_parallel);
    jumps();
    borrows_stack();
    loads();
    printf("%d %d %d %d %d %d %d %.1f %.1f %.1Lf\n", 1, 2, 3, 4, 5, 6, 7, 8.5, 9.5, 10.5L);
    return 0;
}
