/* perf_allowed: succeeds if the kernel lets this process open a software counter on itself. */
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first version of struct perf_event_attr; not every C library comes with its header. */
struct attributes {
    uint32_t type, size;
    uint64_t config, sample_period, sample_type, read_format, flags, rest[2];
};

enum { SOFTWARE = 1, PAGE_FAULTS = 2, EXCLUDE_KERNEL = 1 << 5, EXCLUDE_HYPERVISOR = 1 << 6 };

int main(void)
{
    struct attributes attributes = {.type = SOFTWARE,
                                    .size = sizeof attributes,
                                    .config = PAGE_FAULTS,
                                    .flags = EXCLUDE_KERNEL | EXCLUDE_HYPERVISOR};
    return syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0) < 0;
}
