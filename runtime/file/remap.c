#include "file/remap.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "base/pages.h"
#include "cprof_format.h"

/* The first store to a hole allocates its block, and on a full disk is a SIGBUS; but if the kernel
 * makes that store, for a system call, it is an error. MADV_POPULATE_WRITE would do the same,
 * except on old kernels and in most sandboxes. */
static long allocate_blocks(uint8_t *bytes, uint64_t size)
{
    /* Or a file system would read ahead, and allocate for all that it read. */
    sys(SYS_madvise, bytes, size, MADV_RANDOM);
    for (uint64_t at = 0; at < size; at += getauxval(AT_PAGESZ)) {
        /* Not the page's first word, which a reader might take for a record's tag. */
        signal_mask *word = (signal_mask *)(bytes + at + offsetof(struct cprof_record, reserved));
        const long result = sys(SYS_rt_sigprocmask, SIG_BLOCK, NULL, word, sizeof *word);
        if (result != 0)
            return result == -EFAULT ? -ENOSPC : result;
        *word = 0;
    }
    return 0;
}

long remap_beyond(struct file_view known, uint64_t offset, uint64_t size)
{
    /* With an old size of 0, mremap makes a second mapping that starts at the same page. */
    const uint64_t last_page = known.size - getauxval(AT_PAGESZ);
    const uint64_t skipped = offset - (known.offset + last_page);
    const long start = sys(SYS_mremap, known.bytes + last_page, 0, skipped + size, MREMAP_MAYMOVE);
    if (start < 0)
        return start;
    sys(SYS_munmap, start, skipped);
    uint8_t *bytes = (uint8_t *)start + skipped;
    const long result = allocate_blocks(bytes, size);
    if (result != 0) {
        sys(SYS_munmap, bytes, size);
        return result;
    }
    pages_remember((struct address_range){(uintptr_t)bytes, (uintptr_t)bytes + size});
    return (long)bytes;
}
