/* pages.h: makes the runtime's mappings, and remembers where they are.
 *
 * None is ever locked: under mlockall it would use up the program's RLIMIT_MEMLOCK. */
#pragma once
#include "base/address_range.h"
#include "base/system.h"

/* A shared, writable mapping for pages_unmap, or -errno. */
long pages_map_file(int file, uint64_t offset, size_t size);
/* For such a mapping that was made in another way. */
void pages_remember(struct address_range pages);
/* Puts private memory in a mapping's place: zeros, or a copy. */
void pages_make_private(void *pages, size_t size, bool keep_contents);

/* For pages_map to hand out once a sandbox forbids mmap. */
void pages_set_aside(size_t size);

/* The lowest of the runtime's mappings that ends above `address`; empty, at the top, if none. */
struct address_range pages_next_own(uintptr_t address);
/* Undoes mlockall for them. */
void pages_unlock(void);
/* For mlockall(MCL_FUTURE). */
void pages_expect_locking(void);
