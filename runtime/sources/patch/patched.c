#include "sources/patch/patched.h"

#include "base/fork.h"
#include "file/store.h"
#include "modules/modules.h"

struct lock patched_lock RESET_ON_FORK;

/* Under the id of the image's module, and of its area's. Only pages in use are touched. */
static struct patched **by_module;
static struct patched *first;
static struct arena arena RESET_ON_FORK;
static struct item_list records RESET_ON_FORK;

struct patched *patched_first(void)
{
    return load_published(&first);
}

struct patched *patched_of(cprof_module_id module)
{
    return load_published(&by_module) ? load_published(&by_module[module]) : NULL;
}

struct patched *patched_add(cprof_module_id module)
{
    if (!by_module)
        publish(&by_module, pages_map((UINT16_MAX + 1) * sizeof(uintptr_t)));
    struct patched *image = module && by_module ? arena_take(&arena, sizeof *image) : NULL;
    if (!image)
        return NULL;
    image->facts.module = module;
    image->next = first;
    publish(&first, image);
    publish(&by_module[module], image);
    return image;
}

static struct unwind_stub_state describe(const struct unwind_stubs *stubs, uintptr_t address)
{
    const struct area *area = &((const struct patched *)stubs)->area;
    const struct place *place = area_place_at(area, address);
    return (struct unwind_stub_state){.pc = place_origin(area, place),
                                      .pushed = place->pushed,
                                      .link_depth = CODE_PROBE_PUSHES != 0 ? place->pushed : 0,
                                      .is_moved = place->is_moved};
}

void patched_publish(struct patched *image)
{
    image->stubs.code.start = image->area.range.start;
    publish(&image->stubs.code.end, image->area.range.end);
    if (!image->stubs.describe) {
        image->stubs.describe = describe;
        unwind_add_stubs(&image->stubs);
    }
    module_add_runtime_code(image->area.range);
    const cprof_module_id module = module_at(image->area.range.start);
    if (module)
        publish(&by_module[module], image);
}

void patched_release(struct patched *image)
{
    image->witness = 0;
    if (image->stubs.code.end)
        unwind_remove_stubs(&image->stubs);
    area_close(&image->area);
    arena_release(&image->arena);
}

struct patched *patched_with_stub(uintptr_t address)
{
    struct patched *image = patched_of(module_known_at(address));
    if (image && range_has(image->area.range, address))
        return image;
    /* Module ids can run out. */
    for (image = patched_first(); !range_has(image->area.range, address);)
        image = image->next;
    return image;
}

void patched_record(const struct patched *image)
{
    if (!records.tag)
        records = ITEM_LIST(CPROF_TAG_PATCHED_MODULE, struct cprof_patched_module);
    struct cprof_patched_module *stored = list_reserve(&records, NULL);
    if (stored) {
        *stored = image->recorded;
        list_commit(&records);
    }
}
