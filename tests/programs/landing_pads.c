/* Calls into the runtime every way it can, with indirect branches checked as under IBT or BTI: one
 * that misses a landing pad raises SIGILL. Given an argument, makes one that does miss. */
#include "support/process.h"

#include <cprof.h>
#include <dlfcn.h>
#include <signal.h>

enum { PAD_SIZE = 4 };

static bool strays;

LEAF(leaf)

COUNTED static void exercise(void)
{
    call_times(leaf, 3);
    void *volatile memory = malloc(100);
    free(memory);
    EXPECT(getppid() > 0);
    cprof_pause();
    cprof_resume();
    if (strays)
        ((void (*)(void))((uintptr_t)dlsym(RTLD_DEFAULT, "__cyg_profile_func_exit") + PAD_SIZE))();
}

#ifdef __x86_64__
#include <sys/ptrace.h>
#include <sys/user.h>

/* `code` is an instruction's first bytes. One with the notrack prefix is exempt. */
HELPER bool is_indirect_branch(uint64_t code)
{
    enum { BND = 0xf2, REX = 0x40, GROUP_5 = 0xff, CALL = 2, JUMP = 4 };
    while ((code & 0xff) == BND || (code & 0xf0) == REX)
        code >>= 8;
    const uint64_t operation = code >> 11 & 7;
    return (code & 0xff) == GROUP_5 && (operation == CALL || operation == JUMP);
}

/* Code in no image is a stub that the runtime wrote. */
HELPER bool is_runtime(uintptr_t pc)
{
    Dl_info image;
    return !dladdr((void *)pc, &image) || strstr(image.dli_fname, "libcprof");
}

/* Linux enforces IBT for no program yet, so this steps a child and does as the processor would. */
HELPER void exercise_checked(void)
{
    const uint32_t endbr64 = 0xfa1e0ff3;
    const pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
            _exit(CANNOT_RUN_HERE);
        raise(SIGSTOP);
        exercise();
        _exit(0);
    }
    int status = 0;
    bool branched = false;
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        struct user_regs_struct registers;
        EXPECT(WSTOPSIG(status) != SIGSEGV && ptrace(PTRACE_GETREGS, child, NULL, &registers) == 0);
        const uint64_t code = (uint64_t)ptrace(PTRACE_PEEKTEXT, child, registers.rip, NULL);
        if (branched && WSTOPSIG(status) == SIGTRAP && (uint32_t)code != endbr64 &&
            is_runtime(registers.rip)) {
            kill(child, SIGKILL);
            raise(SIGILL);
        }
        branched = is_indirect_branch(code);
        EXPECT(ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) == 0);
    }
    EXPECT(WIFEXITED(status));
    exit(WEXITSTATUS(status));
}
#else
#include <sys/auxv.h>
#include <sys/mman.h>

/* The loader would, if the C library's start files were marked too. */
HELPER void protect_runtime(int guard)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    EXPECT(maps);
    for (char line[1000], *rest; fgets(line, sizeof line, maps);) {
        const uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        if (strncmp(rest, " r-x", 4) == 0 && (strstr(rest, "libcprof") || !strpbrk(rest, "/[")))
            EXPECT(mprotect((void *)start, end - start, PROT_READ | PROT_EXEC | guard) == 0);
    }
    fclose(maps);
}

HELPER void exercise_checked(void)
{
    if (!(getauxval(AT_HWCAP2) & HWCAP2_BTI))
        exit(CANNOT_RUN_HERE);
    protect_runtime(PROT_BTI);
    exercise();
    protect_runtime(0);
}
#endif

int main(int argc, char **argv)
{
    strays = has_argument(argc, argv, "stray");
    exercise_checked();
    return 0;
}
