/* hot_sites.h: gives a direct call that runs often a stub of its own.
 *
 * That stub knows both caller and callee, so it needs no search: it adds to one counter, and goes
 * on past the callee's probe. The counts are the same without it. */
#pragma once
#include "sources/patch/patched.h"

/* Stands just before a hot site's stub. */
struct hot_site {
    uint32_t number; /* In the directory. */
    uint32_t key;    /* Of the probe that it stands in for. */
};

/* The direct call that returns to `site`, or the probe's own jump, if it is in this image; or 0. */
uintptr_t site_branch(const struct patched *image, const struct probe *probe, uintptr_t site);

/* NULL unless the branch leads to such a stub. */
const struct hot_site *hot_site_of(const struct patched *image, uintptr_t branch);

/* Does nothing unless the branch leads straight to the probe or its function. */
void hot_site_add(struct patched *image, const struct probe *probe, uintptr_t branch);
