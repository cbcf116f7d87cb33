/* Frees in every way that C++ has, and leaves 24 bytes. */
#include "support/program.h"

#include <new>

static void *volatile block, *volatile reserve;

static void give_up_reserve()
{
    operator delete(reserve);
    std::set_new_handler(nullptr);
}

extern "C" {
COUNTED void deletes()
{
    const std::align_val_t wide{128};
#define BOTH(new_arguments, delete_arguments)                                                      \
    block = operator new new_arguments;                                                            \
    operator delete delete_arguments;                                                              \
    block = operator new[] new_arguments;                                                          \
    operator delete[] delete_arguments
    BOTH((10), (block));
    BOTH((20), (block, 20));
    BOTH((30, std::nothrow), (block, std::nothrow));
    BOTH((40, wide), (block, wide));
    BOTH((50, wide), (block, 50, wide));
    BOTH((60, wide, std::nothrow), (block, wide, std::nothrow));
    KEEP();
}

/* The same call throws, and then works. */
COUNTED void retries()
{
    reserve = operator new(1000);
    std::set_new_handler(give_up_reserve);
    for (volatile size_t size = SIZE_MAX / 4; size;) {
        try {
            block = operator new(size);
            size = 0;
        } catch (const std::bad_alloc &) {
            size = 24;
        }
    }
}
}

int main()
{
    deletes();
    retries();
    return 0;
}
