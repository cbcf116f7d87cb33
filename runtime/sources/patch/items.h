/* items.h: makes the profile's item for a probe's calls from one site. */
#pragma once
#include "file/store.h"
#include "sources/patch/patched.h"

struct call_lists {
    struct item_list plain, routed;
};

struct call_lists call_lists_for(cprof_ref thread);

/* It has no calls yet. NULL if there is no room. */
struct cprof_call *call_item_add(struct call_lists *lists, const struct patched *image,
                                 uint32_t key, uintptr_t site);
