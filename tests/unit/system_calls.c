/* The table of system calls agrees with this machine's headers. */
#include "profile/system_calls.h"
#include "support/unit.h"

#include <elf.h>
#include <sys/syscall.h>

#ifdef __aarch64__
#define MACHINE EM_AARCH64
#else
#define MACHINE EM_X86_64
#endif

#define CHECK_NAMED(call) CHECK_STRING(system_call_name(MACHINE, SYS_##call), #call)

int main(void)
{
    CHECK_NAMED(read);
    CHECK_NAMED(futex);
    CHECK_NAMED(brk);
    CHECK_NAMED(execve);
    CHECK_NAMED(ftruncate);
    CHECK_NAMED(madvise);
    CHECK_NAMED(mmap);
    CHECK_NAMED(mprotect);
    CHECK_NAMED(mremap);
    CHECK_NAMED(munmap);
    CHECK_NAMED(newfstatat);
    CHECK_NAMED(renameat);
    CHECK_NAMED(statx);
    CHECK_NAMED(unlinkat);
    return unit_finish();
}
