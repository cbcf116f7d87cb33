/* plt.h: finds the stubs through which a file calls its imports, by decoding their jumps. */
#pragma once
#include "object/elf_file.h"

struct plt_stub {
    uint64_t address, size;
    const char *import; /* NULL if the stub leads to an ifunc of the same file... */
    uint64_t resolver;  /* ...which has this address. */
};

struct plt_stubs {
    ARRAY(struct plt_stub) list;
};

/* The caller frees the list. */
struct plt_stubs find_plt_stubs(const struct elf_file *elf);
