/* fde_index.h: stands in for .eh_frame_hdr, which linkers leave out of static programs. */
#pragma once
#include "base/address_range.h"
#include "eh_frame.h"

/* Narrows `bytes` to the longest run of records in them that describes the given code, and returns
 * how many FDEs it has. */
size_t frames_search(struct eh_section *bytes, struct address_range code);

/* In memory that is never freed. Empty on failure. */
struct eh_index fde_index_build(const struct eh_section *frames);
