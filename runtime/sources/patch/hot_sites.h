/* hot_sites.h: gives a site that runs often a stub of its own.
 *
 * That stub knows both caller and callee, so it needs no search: it adds to one counter, and goes
 * on past the callee's probe. The counts are the same without it.
 *
 * A direct call or a tail call is sent straight to its stub. For any other, the callee's entry is
 * sent to a "guarded" stub, which compares the return address with its site's and passes other
 * calls on: to the next such stub, or to the probe. */
#pragma once
#include "sources/patch/patched.h"

struct hot_site {
    uintptr_t site;   /* As in the item that it counts. */
    uintptr_t others; /* If it is guarded, the long branch that passes other calls on. */
    uint32_t key;
    uint32_t number; /* In the directory. */
    bool passes_plt; /* So it may lead to some other function after all. */
};

/* The direct call that returns to `site`, if it is in this image; or 0. */
uintptr_t direct_call_at(const struct patched *image, uintptr_t site);

/* NULL unless the long branch leads to such a stub. */
const struct hot_site *hot_site_behind(const struct patched *image, uintptr_t branch);

/* The stub for the probe's calls from this site, or NULL. */
const struct hot_site *hot_site_find(const struct patched *image, const struct probe *probe,
                                     uintptr_t site);

/* Makes it if it can. */
void hot_site_add(struct patched *image, const struct probe *probe, uintptr_t site);
