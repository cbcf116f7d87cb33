/* draft.h: a new file that gets its name only once it is valid. For work with descriptors. */
#pragma once
#include "base/text.h"

/* One at a time. */
struct draft {
    int file;
    const char *name; /* NULL while it has none. */
};

/* Creates a file that can become `path`. Unless `named`, it has no name at all, and so a kill
 * leaves nothing behind; not every system can make one or link it. Each returns 0 or -errno. */
long draft_create(struct draft *draft, const char *path, bool named);
/* -EEXIST if the name is taken. */
long draft_publish(struct draft *draft, const char *path);
long draft_replace(struct draft *draft, const char *path);

/* Removes it, unless it was published. The descriptor stays open. */
void draft_discard(struct draft *draft);
