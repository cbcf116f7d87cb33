/* peak.h: notices when the process holds more than it ever has, without a shared counter.
 *
 * The process may hold up to a limit, a little above its last peak. The room below that limit is
 * lent to threads as credit: an allocation spends the thread's own, and a free adds to it. Only a
 * thread that runs out takes a lock, to borrow more. When there is no more to borrow, all credit is
 * called in, which gives the exact total; if that is a new peak, the limit moves up. */
#pragma once
#include "thread/thread.h"

/* Comes first in each profile. `stored` gets a copy of the number below. */
void peak_begin(uint64_t *stored);

/* How many peaks there have been. */
uint64_t peak_number(void);

/* The bytes that the process holds. It takes the lock. */
uint64_t peak_held_now(void);

/* The first comes after the bytes are added to their holder, and the second before they are taken
 * from it. So the holders have, at a peak, no less than the total that was taken for one. */
void peak_allocated(struct thread *thread, uint64_t bytes);
void peak_freeing(struct thread *thread, uint64_t bytes);
