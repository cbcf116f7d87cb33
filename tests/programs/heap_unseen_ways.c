/* Allocates in the ways that pass none of the program's tables, and checks malloc's address unless
 * it has an argument. With -DLIBRARY it is the plugin that it loads. */
#include "support/threading.h"

#include <dlfcn.h>

#ifdef LIBRARY
static _Thread_local volatile char large[1 << 20];

void *touch(void *unused);
COUNTED void *touch(void *unused)
{
    large[5] = 1;
    void *volatile block = malloc(11);
    free(block);
    return unused;
}
#else
static void *volatile block;

COUNTED static void through_dlsym(void)
{
    void *(*allocate)(size_t) = (void *(*)(size_t))(uintptr_t)dlsym(RTLD_DEFAULT, "malloc");
    void (*release)(void *) = (void (*)(void *))(uintptr_t)dlsym(RTLD_DEFAULT, "free");
    EXPECT(allocate == malloc && release == free);
    release(allocate(500));
    block = allocate(33);
}

int main(int argc, char **argv)
{
    (void)argv;
    through_dlsym();
    Dl_info found;
    EXPECT(argc > 1 || (dladdr(dlsym(RTLD_NEXT, "malloc"), &found) &&
                        strstr(found.dli_fname, "libc.") && strstr(found.dli_sname, "malloc")));
    void *plugin = dlopen("./plugin.so", RTLD_LAZY);
    EXPECT(plugin);
    for (int i = 0; i < 5; i++)
        run_threads(1, (thread_body *)(uintptr_t)dlsym(plugin, "touch"));
    return 0;
}
#endif
