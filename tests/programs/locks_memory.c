/* Locks all its memory under a limit of 8 MB, while the profile grows, and prints how many more
 * kilobytes it can then allocate. With `late` the profile grows first; with `unseen` libc does not
 * make the call. */
#include "support/many_functions.h"
#include "support/process.h"
#include "support/raw_call.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum { LIMIT = 8 << 20, STEP = 64 << 10 };

static char data[STEP];

/* Without it, root has the limit too. */
HELPER void drop_capability_to_lock(void)
{
    struct {
        uint32_t version, pid, sets[6];
    } request = {.version = 0x20080522};
    EXPECT(syscall(SYS_capget, &request, request.sets) == 0);
    request.sets[0] &= ~(1U << 14);
    EXPECT(syscall(SYS_capset, &request, request.sets) == 0);
}

HELPER bool is_locked(const char *middle_of_block)
{
    const uintptr_t page = (uintptr_t)middle_of_block & -(uintptr_t)getpagesize();
    return msync((void *)page, 1, MS_INVALIDATE) != 0 && errno == EBUSY;
}

int main(int argc, char **argv)
{
    drop_capability_to_lock();
    if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){LIMIT, LIMIT}) != 0)
        return CANNOT_RUN_HERE;
    const bool is_late = has_argument(argc, argv, "late");
    if (is_late)
        call_every_pair();
    if (has_argument(argc, argv, "unseen")) {
        EXPECT(raw_call(SYS_mlockall, MCL_FUTURE, 0, 0) == 0);
    } else {
        char on_stack = 0;
        EXPECT(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
        EXPECT(is_locked(data + STEP / 2) && is_locked(&on_stack));
    }
    if (!is_late)
        call_every_pair();
    static char *blocks[LIMIT / STEP + 1];
    int count = 0;
    for (; (blocks[count] = mmap(NULL, STEP, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                                 -1, 0)) != MAP_FAILED;
         count++)
        EXPECT(count < LIMIT / STEP && is_locked(blocks[count]));
    for (int i = 0; i < count; i++)
        munmap(blocks[i], STEP);
    printf("%d\n", count * (STEP >> 10));
    return 0;
}
