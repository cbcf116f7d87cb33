/* rewrite.h: patches one image, which no other thread may be running. */
#pragma once
#include <link.h>

#include "sources/patch/patched.h"

struct rewrite_request {
    bool counts_entries, counts_imports;
    bool (*is_counted)(uintptr_t address); /* See imported_list. */
    struct address_range hooks;            /* If it calls these, its entries are left to them. */
};

/* Leaves the outcome in the image's facts. Returns 0, or the -errno of a system that forbids it. */
int rewrite_image(struct patched *image, const struct dl_phdr_info *listed,
                  const struct rewrite_request *request);
