/* With -DLIBRARY, a library that allocates and calls libc. Without, a program that loads it late:
 * late_library [clearenv] [fork]. */
#include "support/process.h"

#ifdef LIBRARY
void in_library(void);

void in_library(void)
{
    for (int i = 0; i < 100; i++) {
        void *volatile block = malloc(10);
        free(block);
        EXPECT(getppid() >= 0);
    }
}
#else
#include <dlfcn.h>

int main(int argc, char **argv)
{
    if (has_argument(argc, argv, "clearenv"))
        clearenv();
    const pid_t child = has_argument(argc, argv, "fork") ? fork() : 0;
    if (child) {
        int status;
        EXPECT(waitpid(child, &status, 0) == child && status == 0);
        return 0;
    }
    void *library = dlopen("./late.so", RTLD_LAZY);
    EXPECT(library);
    void (*function)(void);
    *(void **)&function = dlsym(library, "in_library");
    function();
    return 0;
}
#endif
