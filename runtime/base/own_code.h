/* own_code.h: where this copy of the runtime is. gather.ld puts all its code in one section. */
#pragma once
#include "base/address_range.h"

extern const char __start_cprof_text[] __attribute__((visibility("hidden")));
extern const char __stop_cprof_text[] __attribute__((visibility("hidden")));

static inline struct address_range own_code(void)
{
    return (struct address_range){(uintptr_t)__start_cprof_text, (uintptr_t)__stop_cprof_text};
}

extern const char cprof_object_start[] __attribute__((visibility("hidden")));
extern const char cprof_object_end[] __attribute__((visibility("hidden")));

/* The part of that which is this object. With libcprof.a, the hooks are another. */
static inline struct address_range own_object(void)
{
    return (struct address_range){(uintptr_t)cprof_object_start, (uintptr_t)cprof_object_end};
}
