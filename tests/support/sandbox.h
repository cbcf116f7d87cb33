/* sandbox.h: a seccomp filter that kills the process for any system call not on a list. */
#pragma once
#include "program.h"
#include "seccomp.h"

#include <sys/prctl.h>
#include <sys/syscall.h>

enum { END = -1 };

HELPER void allow_only(const int *calls, bool for_all_threads)
{
    struct filter_step steps[64] = {{LOAD_WORD, 0, 0, NUMBER_OFFSET}};
    unsigned short length = 1;
    for (; *calls != END; calls++) {
        steps[length++] = (struct filter_step){JUMP_IF_EQUAL, 0, 1, (uint32_t)*calls};
        steps[length++] = (struct filter_step){RETURN, 0, 0, ALLOW};
    }
    steps[length++] = (struct filter_step){RETURN, 0, 0, KILL_PROCESS};
    const struct filter_program filter = {length, steps};
    EXPECT((for_all_threads ? syscall(SYS_seccomp, SET_FILTER, FOR_ALL_THREADS, &filter)
                            : prctl(PR_SET_SECCOMP, FILTER_MODE, &filter)) == 0);
}
