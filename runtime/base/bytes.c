/* bytes.c: private copies of the few string functions that the runtime and its compiler use.
 *
 * libc's use vector registers, which may hold a function's arguments while a hook runs; and the
 * program may have its own, with hooks. The build makes these local to the runtime. */
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)
void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
int strcmp(const char *a, const char *b);
size_t strlen(const char *text);
#pragma GCC visibility pop

/* The volatiles keep the compiler from turning each loop into a call to its own function. */

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    typedef uint64_t __attribute__((may_alias, aligned(1))) any_word;
    size_t done = 0;
    for (; size - done >= sizeof(any_word); done += sizeof(any_word))
        *(volatile any_word *)((uint8_t *)to + done) = (uint8_t)byte * UINT64_C(0x0101010101010101);
    for (; done < size; done++)
        ((volatile uint8_t *)to)[done] = (uint8_t)byte;
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    const volatile uint8_t *left = a, *right = b;
    for (size_t i = 0; i < size; i++)
        if (left[i] != right[i])
            return left[i] - right[i];
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (((const volatile char *)text)[length])
        length++;
    return length;
}

int strcmp(const char *a, const char *b)
{
    return memcmp(a, b, strlen(a) + 1);
}
