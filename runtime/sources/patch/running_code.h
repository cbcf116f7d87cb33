/* running_code.h: changes code that threads may be running.
 *
 * The change is made in a copy of the pages, which the kernel then puts in their place. Every
 * thread runs either the old page or the new, and neither is ever writable and executable at once.
 * The change must leave whole instructions wherever a thread may be. */
#pragma once
#include <stddef.h>

#include "base/address_range.h"

/* The first call asks libc for the size of a page. */
struct address_range pages_around(uintptr_t address, size_t size);

/* NULL without memory. */
uint8_t *running_code_copy(struct address_range pages);
/* Uses up the copy. Returns 0 or -errno. */
int running_code_replace(struct address_range pages, uint8_t *copy);

/* All three steps. */
bool running_code_write(uintptr_t address, const void *bytes, size_t size);
