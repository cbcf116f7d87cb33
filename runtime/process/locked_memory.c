#include "process/locked_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "base/descriptors.h"
#include "base/pages.h"

enum { LOCK_ALL_ON_FAULT = 4, LOCK_ON_FAULT = 1 };

struct survey {
    bool locks, on_fault;
    uint64_t size;
};

static void visit_piece(struct survey *survey, uintptr_t start, uintptr_t end)
{
    survey->size += end - start;
    /* Like mlockall, this passes over what cannot be read in, such as guard pages. */
    if (survey->locks)
        sys(survey->on_fault ? SYS_mlock2 : SYS_mlock, start, end - start, LOCK_ON_FAULT);
}

/* The kernel joins neighbours that are alike, so a line may be partly the runtime's. */
static bool visit_mapping(struct span line, void *survey)
{
    uint64_t start = 0, end = 0;
    span_number(span_split(&line, '-'), 16, &start);
    span_number(span_split(&line, ' '), 16, &end);
    while (start < end && (int64_t)start >= 0) {
        const struct address_range own = pages_next_own(start);
        if (start < own.start)
            visit_piece(survey, start, own.start < end ? own.start : end);
        start = own.end;
    }
    return true;
}

/* mlockall(MCL_CURRENT) fails if all mappings together pass the limit. If the program's own do not,
 * they are locked one by one. */
static long lock_programs_mappings(int flags)
{
    struct rlimit limit = {0};
    sys(SYS_prlimit64, 0, RLIMIT_MEMLOCK, NULL, &limit);
    struct survey survey = {.on_fault = flags & LOCK_ALL_ON_FAULT};
    if (file_each_line("/proc/thread-self/maps", visit_mapping, &survey) != 0 ||
        survey.size > limit.rlim_cur)
        return -ENOMEM;
    survey.locks = true;
    if (file_each_line("/proc/thread-self/maps", visit_mapping, &survey) != 0)
        return -ENOMEM;
    return flags & MCL_FUTURE ? sys(SYS_mlockall, flags & ~MCL_CURRENT) : 0;
}

long locked_memory_settle(int flags, long result)
{
    if (flags & MCL_CURRENT && result == 0)
        pages_unlock();
    else if (flags & MCL_CURRENT && result == -ENOMEM)
        result = lock_programs_mappings(flags);
    if (flags & MCL_FUTURE && result == 0)
        pages_expect_locking();
    return result;
}
