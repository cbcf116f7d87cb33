/* Loads and unloads ./first.so and ./second.so in turn, which puts them at the same address. */
#include "support/threading.h"

#include <dlfcn.h>

typedef void entry_point(long times, long milliseconds);

COUNTED static uintptr_t use_plugin(const char *name, long times, long milliseconds)
{
    char path[100];
    snprintf(path, sizeof path, "./%s.so", name);
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin)
        fprintf(stderr, "%s\n", dlerror());
    EXPECT(plugin);
    entry_point *entry = (entry_point *)dlsym(plugin, name);
    EXPECT(entry);
    entry(times, milliseconds);
    EXPECT(dlclose(plugin) == 0);
    return (uintptr_t)entry;
}

/* A thread that ends, and a timer that fires, after the last plugin has gone. */
UNCOUNTED static void *outlive_plugin(void *unused)
{
    use_plugin("first", 1, 0);
    burn_ms(20);
    return unused;
}

int main(void)
{
    uintptr_t first = use_plugin("first", 3, 50);
    uintptr_t second = use_plugin("second", 5, 150);
    use_plugin("first", 3, 0);
    run_threads(1, outlive_plugin);
    puts(first == second ? "same address" : "apart");
    return 0;
}
