/* jit: spends 200 ms in code that it makes, then 100 ms in a second copy. Prints its process id
 * and the address of each copy. */
#include "support/program.h"

#include <string.h>
#include <sys/mman.h>

/* void count_down(long rounds) */
#ifdef __x86_64__
static const uint8_t count_down[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
#else
static const uint32_t count_down[] = {0xf1000400, 0x54ffffe1, 0xd65f03c0};
#endif

enum { ROOM = 4096, SECOND_COPY = 64 };

COUNTED static void run(const char *code, int64_t milliseconds)
{
    void (*function)(long);
    memcpy(&function, &code, sizeof function);
    for (struct cpu_deadline end = cpu_deadline_in(milliseconds); !has_passed(&end);)
        function(1000000);
}

int main(void)
{
    char *code = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(code != MAP_FAILED);
    memcpy(code, count_down, sizeof count_down);
    memcpy(code + SECOND_COPY, count_down, sizeof count_down);
    __builtin___clear_cache(code, code + ROOM);
    EXPECT(mprotect(code, ROOM, PROT_READ | PROT_EXEC) == 0);
    printf("%d %lx %lx\n", getpid(), (unsigned long)code, (unsigned long)code + SECOND_COPY);
    run(code, 200);
    run(code + SECOND_COPY, 100);
    return 0;
}
