/* pages.h: makes the runtime's mappings, and remembers where they are.
 *
 * None is ever locked: under mlockall it would use up the program's RLIMIT_MEMLOCK. */
#pragma once
#include "base/address_range.h"
#include "base/system.h"

/* The largest page that a kernel for this machine may use. */
enum { WHOLE_PAGE = ARCH_ELF_MACHINE == EM_X86_64 ? SMALLEST_PAGE : LARGEST_PAGE };

/* A shared, writable mapping for pages_unmap, or -errno. */
long pages_map_file(int file, uint64_t offset, size_t size);
/* For such a mapping that was made in another way. */
void pages_remember(struct address_range pages);
/* Puts private memory in a mapping's place: zeros, or a copy. */
void pages_make_private(void *pages, size_t size, bool keep_contents);

/* Gives madvise the whole pages in the range, if there are any. */
void pages_advise(struct address_range range, int advice);
/* Only for speed: says that they will all be written, which spares each a fault or two. */
void pages_populate(struct address_range range);

/* As pages_map, for memory that only makes things faster: populated, and never what is set aside.
 */
void *pages_map_for_cache(size_t size);

/* For pages_map to hand out once a sandbox forbids mmap. */
void pages_set_aside(size_t size);

/* The lowest of the runtime's mappings that ends above `address`; empty, at the top, if none. */
struct address_range pages_next_own(uintptr_t address);
/* Undoes mlockall for them. */
void pages_unlock(void);
/* For mlockall(MCL_FUTURE). */
void pages_expect_locking(void);
