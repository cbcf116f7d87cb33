/* Calls through the PLT: of a function that the loader chooses a version of, and of a library's
 * own, which the program then leads elsewhere. Built with -DLIBRARY it is that library. */
#include "support/program.h"

#include <link.h>

int original(void);
int sum_of(int times);

#ifdef LIBRARY
int original(void)
{
    KEEP();
    return 1000001;
}

int sum_of(int times)
{
    int sum = 0;
    while (times-- > 0)
        sum += original() % 10;
    return sum;
}
#else
COUNTED static int replacement(void)
{
    KEEP();
    return 1000002;
}

static int replace(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; strstr(library->dlpi_name, "libown") && i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        int (**words)(void) = (int (**)(void))(library->dlpi_addr + segment->p_vaddr);
        for (size_t at = 0; segment->p_type == PT_LOAD && segment->p_flags & PF_W &&
                            at < segment->p_filesz / sizeof *words;
             at++)
            if (words[at] == original)
                words[at] = replacement;
    }
    return 0;
}

COUNTED static void copies(void)
{
    static char from[1 << 20], to[sizeof from];
    void *volatile destination = to;
    volatile size_t size = sizeof from;
    long calls = 0;
    for (const int64_t end = clock_us(CLOCK_THREAD_CPUTIME_ID) + 150000;
         calls % 100 || clock_us(CLOCK_THREAD_CPUTIME_ID) < end; calls++)
        memcpy(destination, from, size);
    printf("%ld\n", calls);
}

int main(void)
{
    EXPECT(sum_of(50000) == 50000);
    dl_iterate_phdr(replace, NULL);
    EXPECT(sum_of(20000) == 40000);
    copies();
    return 0;
}
#endif
