#include "sources/patch/hot_sites.h"

#include "sources/patch/directory.h"
#include "sources/patch/running_code.h"
#include "sources/patch/survey.h"

enum { CACHE_LINE = 64, COPIED_SIZE_MAX = 32 };

uintptr_t site_branch(const struct patched *image, const struct probe *probe, uintptr_t site)
{
    if (!site)
        return probe->branch;
    return range_has(image->code, site) && calls_have(image->calls, site - image->code.start) ? site
                                                                                              : 0;
}

const struct hot_site *hot_site_of(const struct patched *image, uintptr_t branch)
{
    const uintptr_t stub = code_branch_target(branch);
    return stub >= image->hot_stubs && stub < image->area.range.end
               ? (const struct hot_site *)stub - 1
               : NULL;
}

/* The end of the few instructions from `start` to a jump out of the area; 0 if there are more, or
 * if one of them may yet be given a hot site of its own. */
static uintptr_t end_of_copy(const struct area *area, uintptr_t start)
{
    struct instruction instruction;
    for (uintptr_t at = start;
         range_has(area->range, start) && decode_at(at, start + COPIED_SIZE_MAX, &instruction);) {
        if (instruction_is_direct(&instruction) && range_has(area->range, instruction.target))
            break;
        at += instruction.length;
        if (!instruction_falls_through(&instruction))
            return at;
    }
    return 0;
}

/* To copy the callee's moved instructions saves a jump. */
static void go_onward(struct area *area, struct code *code, uintptr_t onward)
{
    const uintptr_t end = end_of_copy(area, onward);
    struct instruction instruction;
    for (uintptr_t at = onward; at < end && decode_at(at, end, &instruction);
         at += instruction.length) {
        const struct place *place = area_place_at(area, at);
        area_add_place(area, code_address(code), place_origin(area, place), place->pushed,
                       place->is_moved);
        code_move(code, at, &instruction);
    }
    if (!end)
        code_jump(code, onward);
}

/* Holds the lock. */
static bool add(struct patched *image, const struct probe *probe, uintptr_t branch)
{
    struct area *area = &image->area;
    const struct hot_site site = {directory_number_site(), patched_key(image, probe)};
    if (site.number == HOT_SITES_MAX)
        return false;
    /* What seldom runs fills the end of one cache line, and the stub starts the next. */
    uint8_t bytes[STUB_SIZE_MAX] = {0};
    const uintptr_t start = area->next;
    struct code code = {bytes, start - (uintptr_t)bytes};
    area_add_place(area, start, probe->name ? 0 : probe->target, 0, false);
    code_site_fallback(&code, probe->stub);
    const uintptr_t stub = round_up(code_address(&code) + sizeof site, CACHE_LINE);
    code.next = bytes + (stub - sizeof site - start);
    code_put(&code, &site, sizeof site);
    code_site_counter(&code, site.number, start);
    go_onward(area, &code, probe->onward);
    area->next = code_address(&code);
    const uint32_t word = code_retargeted(branch, stub);
    return running_code_write(start, bytes, area->next - start) &&
           running_code_write(branch - sizeof word, &word, sizeof word);
}

static bool leads_to(uintptr_t branch, const struct probe *probe)
{
    const uintptr_t target = code_branch_target(branch);
    return target == probe->stub || (target == probe->called && !probe->jump);
}

void hot_site_add(struct patched *image, const struct probe *probe, uintptr_t branch)
{
    if (!probe->onward || !load_relaxed(&image->takes_hot_sites) || !leads_to(branch, probe))
        return;
    lock_acquire(&patched_lock);
    if (leads_to(branch, probe) && area_has_room(&image->area) && !add(image, probe, branch))
        store_relaxed(&image->takes_hot_sites, false);
    lock_release(&patched_lock);
}
