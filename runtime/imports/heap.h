/* heap.h: keeps one allocation from being counted twice, and the runtime's own from being counted.
 */
#pragma once
#include <stdint.h>

/* Ignores this thread's allocations under the call whose return address is here. NULL ends that. */
void heap_ignore_below(const uintptr_t *return_slot);
