#include "sources/imports/stubs.h"

#include <string.h>
#include <sys/mman.h>

#include "base/arena.h"
#include "base/fork.h"
#include "base/system.h"
#include "modules/modules.h"

enum { BATCH = LARGEST_PAGE / ARCH_STUB_SIZE };

static struct stubs {
    struct arena arena;
    struct import *all, *spare;
    size_t spare_count;
} stubs;

static bool make_stubs(void)
{
    struct import *imports = arena_take(&stubs.arena, BATCH * sizeof *imports);
    uint8_t *code = imports ? pages_map(LARGEST_PAGE) : NULL;
    if (!code)
        return false;
    for (size_t i = 0; i < BATCH; i++)
        arch_write_stub(code + i * ARCH_STUB_SIZE, (uintptr_t)&imports[i]);
    /* The kernel brings the instruction cache up to date when a page first becomes executable. */
    if (sys(SYS_mprotect, code, LARGEST_PAGE, PROT_READ | PROT_EXEC) != 0) {
        pages_unmap(code, LARGEST_PAGE);
        return false;
    }
    module_add_runtime_code(
        (struct address_range){(uintptr_t)code, (uintptr_t)code + LARGEST_PAGE});
    stubs.spare = imports;
    stubs.spare->stub = (uintptr_t)code;
    stubs.spare_count = BATCH;
    return true;
}

struct import *stub_create(const char *name)
{
    const size_t name_size = strlen(name) + 1;
    char *copy = arena_take(&stubs.arena, name_size);
    if (!copy || (!stubs.spare_count && !make_stubs()))
        return NULL;
    struct import *import = stubs.spare++;
    if (--stubs.spare_count)
        stubs.spare->stub = import->stub + ARCH_STUB_SIZE;
    import->name = memcpy(copy, name, name_size);
    import->next = stubs.all;
    stubs.all = import;
    return import;
}

/* A child's file holds none of their names. */
static void stubs_after_fork(void)
{
    for (struct import *import = stubs.all; import; import = import->next)
        import->stored_name = 0;
}
AFTER_FORK(stubs_after_fork);
