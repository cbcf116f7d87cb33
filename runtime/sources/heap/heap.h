/* heap.h: the events `heap` and `heap-live`. See README.md. */
#pragma once

/* Comes first in each profile. */
void heap_begin(void);

/* These two go before and after each time that images are patched, and so run only from
 * constructors. The first asks for the allocators of new images to be redirected. The second
 * reaches in another way those that could not be. */
void heap_find_allocators(void);
void heap_reach_unpatched(void);
