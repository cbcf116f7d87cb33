/* many_libraries COUNT: loads ./0.so, ./1.so..., unloads every other one, loads those again in the
 * opposite order, and so at other places, and calls each at every stage. */
#include "support/program.h"

#include <dlfcn.h>

enum { MOST = 1000 };

typedef void entry_point(long times, long milliseconds);

static void *libraries[MOST];

HELPER void load(long index)
{
    char path[32];
    snprintf(path, sizeof path, "./%ld.so", index);
    EXPECT((libraries[index] = dlopen(path, RTLD_NOW)));
}

HELPER void call_each(long count)
{
    for (long i = 0; i < count; i++)
        if (libraries[i])
            ((entry_point *)dlsym(libraries[i], i % 4 ? "other" : "fourth"))(1, 0);
}

int main(int argc, char **argv)
{
    const long count = number_argument(argc, argv, 1, 4);
    EXPECT(count <= MOST && count % 4 == 0);
    for (long i = 0; i < count; i++)
        load(i);
    call_each(count);
    for (long i = 0; i < count; i += 2) {
        EXPECT(dlclose(libraries[i]) == 0);
        libraries[i] = NULL;
    }
    call_each(count);
    for (long i = count - 2; i >= 0; i -= 2)
        load(i);
    call_each(count);
    return 0;
}
