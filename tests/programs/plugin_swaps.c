/* plugin_swaps ROUNDS: keeps loading ./first.so and ./second.so at one address, and makes each
 * busy. */
#include "support/program.h"

#include <dlfcn.h>

typedef void entry_point(long times, long milliseconds);

COUNTED static void use_plugin(const char *path, const char *name, long times)
{
    void *plugin = dlopen(path, RTLD_NOW);
    EXPECT(plugin);
    entry_point *entry = (entry_point *)dlsym(plugin, name);
    EXPECT(entry);
    for (int i = 0; i < 5; i++)
        entry(times, 0);
    EXPECT(dlclose(plugin) == 0);
}

int main(int argc, char **argv)
{
    for (long round = number_argument(argc, argv, 1, 1); round > 0; round--) {
        use_plugin("./first.so", "first", 10);
        use_plugin("./second.so", "second", 20);
    }
    return 0;
}
