#include "sources/wall/thread_state.h"

#include "base/descriptors.h"
#include "modules/modules.h"

enum { MOST_NUMBERS = 8 }; /* Six arguments, the stack pointer and the PC. */

/* The file holds "running", "-1 SP PC" outside a system call, or "NUMBER ARGUMENTS... SP PC". */
static struct thread_state parse(struct span line)
{
    const struct span first = span_split(&line, ' ');
    if (span_is(first, "running"))
        return (struct thread_state){.activity = THREAD_RUNNING};
    uint64_t numbers[MOST_NUMBERS], call;
    size_t count = 0;
    for (; line.length && count < MOST_NUMBERS; count++) {
        struct span word = span_split(&line, ' ');
        if (!span_skip(&word, "0x") || !span_number(word, 16, &numbers[count]))
            break;
    }
    /* Under an emulator these are the emulator's own registers. */
    if (count < 2 || !module_known_at(numbers[count - 1]))
        return (struct thread_state){.activity = THREAD_UNKNOWN};
    struct thread_state state = {THREAD_BLOCKED, numbers[count - 1], numbers[count - 2], 0};
    if (span_number(first, 10, &call) && call < UINT16_MAX)
        state.wait = (call + 1) << CPROF_WAIT_CALL_SHIFT |
                     (call == SYS_futex ? numbers[0] & CPROF_WAIT_OBJECT_MASK : 0);
    return state;
}

struct thread_state thread_state_read(int32_t tid)
{
    char path[64], contents[256];
    struct text name = text_in(path, sizeof path);
    text_add(&name, "/proc/self/task/");
    text_add_number(&name, (uint64_t)tid);
    text_add(&name, "/syscall");
    file_read_text(path, contents, sizeof contents);
    return parse(span_trim(span_of(contents)));
}
