/* rewrite.h: patches one image, which no other thread may be running. */
#pragma once
#include <link.h>

#include "sources/patch/patched.h"

struct rewrite_request {
    bool counts_entries, counts_imports;
    bool only_plt;                         /* The rest of its code must stay as it is. */
    bool (*is_counted)(uintptr_t address); /* See imported_list. */
    struct address_range hooks;            /* If it calls these, its entries are left to them. */
};

/* Returns 0, or -errno with the image as it was. */
int rewrite_image(struct patched *image, const struct dl_phdr_info *listed,
                  const struct rewrite_request *request);
