/* libraries.c: loads FOLDER/1.so, FOLDER/2.so... and calls each; with `again`, loads and unloads
 * the first as often. Usage: libraries FOLDER COUNT [again]. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int sum = 0;
    for (long i = argc > 2 ? atol(argv[2]) : 0; i > 0; i--) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%ld.so", argv[1], argc > 3 ? 1 : i);
        void *library = dlopen(path, RTLD_NOW);
        if (!library)
            return 1;
        sum = ((int (*)(int))dlsym(library, "add_one"))(sum);
        if (argc > 3)
            dlclose(library);
    }
    printf("%d\n", sum);
    return 0;
}
