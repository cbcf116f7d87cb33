#include "sources/patch/hot_sites.h"

#include "sources/patch/directory.h"
#include "sources/patch/running_code.h"
#include "sources/patch/survey.h"

enum { CACHE_LINE = 64, FALLBACK_ROOM = 16, COPIED_SIZE_MAX = 32, GUARDS_MAX = 16 };

/* By number, which is in the word before each stub. */
static struct hot_site *hot_sites;

uintptr_t direct_call_at(const struct patched *image, uintptr_t site)
{
    return range_has(image->code, site) && calls_have(image->calls, site - image->code.start) ? site
                                                                                              : 0;
}

const struct hot_site *hot_site_behind(const struct patched *image, uintptr_t branch)
{
    const uintptr_t stub = code_branch_target(branch);
    return stub >= image->hot_stubs && stub < image->area.range.end
               ? &hot_sites[((const uint32_t *)stub)[-1]]
               : NULL;
}

/* Where a site's stub is, or would be put. */
struct position {
    const struct hot_site *found;
    uintptr_t branch; /* 0 if it can have none. */
    bool is_guarded;
    uintptr_t slot; /* If the call goes through the PLT, the word that leads on from there. */
};

/* A library calls its own functions through its PLT, since another may take their place. */
static uintptr_t slot_leading_to(const struct patched *image, uintptr_t called,
                                 const struct probe *probe)
{
    uintptr_t end;
    const uintptr_t slot =
        range_has(image->code, called) ? code_plt_slot(called, image->code.end - called, &end) : 0;
    return range_has(image->extent, slot) && load_relaxed((const uintptr_t *)slot) == probe->called
               ? slot
               : 0;
}

static struct position locate(const struct patched *image, const struct probe *probe,
                              uintptr_t site)
{
    /* A hand-made coroutine's first function has a null return address. */
    if (!site && (!probe->jump || !probe->branch))
        return (struct position){0};
    if (!site)
        return (struct position){.found = hot_site_behind(image, probe->branch),
                                 .branch = probe->branch};
    const uintptr_t call = probe->jump ? 0 : direct_call_at(image, site);
    const struct hot_site *hot = call ? hot_site_behind(image, call) : NULL;
    if (hot && hot->key == patched_key(image, probe))
        return (struct position){.found = hot, .branch = call};
    if (call && !hot) {
        const uintptr_t called = code_branch_target(call);
        if (called == probe->stub || called == probe->called)
            return (struct position){.branch = call};
        const uintptr_t slot = slot_leading_to(image, called, probe);
        if (slot)
            return (struct position){.branch = call, .slot = slot};
    }
    uintptr_t branch = probe->branch;
    for (size_t guards = 0; branch && guards < GUARDS_MAX; guards++, branch = hot->others) {
        hot = hot_site_behind(image, branch);
        if (!hot || hot->site == site)
            return (struct position){.found = hot, .branch = branch, .is_guarded = true};
    }
    return (struct position){0};
}

const struct hot_site *hot_site_find(const struct patched *image, const struct probe *probe,
                                     uintptr_t site)
{
    return locate(image, probe, site).found;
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
static bool add(struct patched *image, const struct probe *probe, uintptr_t site,
                struct position at)
{
    struct area *area = &image->area;
    if (!hot_sites)
        hot_sites = pages_map(HOT_SITES_MAX * sizeof *hot_sites);
    const uint32_t number = hot_sites ? directory_number_site() : HOT_SITES_MAX;
    if (number == HOT_SITES_MAX)
        return false;
    /* What seldom runs fills the end of one cache line, and the stub starts the next. */
    uint8_t bytes[STUB_SIZE_MAX] = {0};
    const uintptr_t start = area->next;
    struct code code = {bytes, start - (uintptr_t)bytes};
    area_add_place(area, start, probe->name ? 0 : probe->target, 0, false);
    const uintptr_t stub = round_up(start + FALLBACK_ROOM, CACHE_LINE),
                    fallback = stub - FALLBACK_ROOM;
    code.next += fallback - start;
    code_site_fallback(&code, probe->stub);
    code.next = bytes + (stub - sizeof number - start);
    code_put_word(&code, number);
    const uintptr_t others = at.is_guarded ? code_site_guard(&code, site, probe->stub) : 0;
    hot_sites[number] =
        (struct hot_site){site, others, patched_key(image, probe), number, at.slot != 0};
    if (at.slot)
        code_slot_guard(&code, at.slot, probe->called, code_branch_target(at.branch));
    code_site_counter(&code, number, fallback);
    go_onward(area, &code, probe->onward);
    area->next = code_address(&code);
    const uint32_t word = code_retargeted(at.branch, stub);
    return running_code_write(start, bytes, area->next - start) &&
           running_code_write(at.branch - sizeof word, &word, sizeof word);
}

static bool is_vacant(struct position at)
{
    return at.branch && !at.found;
}

void hot_site_add(struct patched *image, const struct probe *probe, uintptr_t site)
{
    if (!probe->onward || !load_relaxed(&image->takes_hot_sites) ||
        !is_vacant(locate(image, probe, site)))
        return;
    lock_acquire(&patched_lock);
    const struct position at = locate(image, probe, site);
    if (is_vacant(at) && area_has_room(&image->area) && !add(image, probe, site, at))
        store_relaxed(&image->takes_hot_sites, false);
    lock_release(&patched_lock);
}
