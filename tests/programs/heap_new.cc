/* Allocates known amounts in every way that C++ has. */
#include "support/program.h"

#include <new>

struct small {
    char bytes[24];
};

struct alignas(128) wide {
    char bytes[256];
};

template <typename type> HELPER type *kept(type *block)
{
    __asm__ volatile("" : "+r"(block));
    return block;
}

extern "C" {
COUNTED void objects()
{
    for (int i = 0; i < 10; i++)
        delete kept(new small);
}

COUNTED void variants()
{
    delete[] kept(new char[1000]);
    delete kept(new (std::nothrow) small);
    delete kept(new wide);
}

COUNTED void refused()
{
    volatile size_t too_much = SIZE_MAX / 4;
    try {
        delete[] kept(new char[too_much]);
        abort();
    } catch (const std::bad_alloc &) {
        KEEP();
    }
}
}

int main()
{
    refused();
    objects();
    variants();
    return 0;
}
