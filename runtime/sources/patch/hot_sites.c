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

/* A site that is to get a stub. */
struct candidate {
    const struct probe *probe;
    uintptr_t site;
    struct position at;
    uintptr_t stub;
};

/* To change a page costs the same for one site as for many, and a hot site's neighbours are seldom
 * far behind it. So those that are warm get their stubs with it. Under the lock. */
enum { BATCH_MAX = 32, WARM_CALLS = 256 };
static struct batch {
    struct candidate sites[BATCH_MAX];
    size_t count;
    uint8_t bytes[BATCH_MAX * STUB_SIZE_MAX];
} batch;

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

/* `code` stands for the area's next free byte. Returns the stub's address, or 0 without room. */
static uintptr_t write_stub(struct patched *image, struct code *code, const struct candidate *each)
{
    struct area *area = &image->area;
    const struct probe *probe = each->probe;
    const struct position at = each->at;
    const uint32_t number = area_has_room(area) ? directory_number_site() : HOT_SITES_MAX;
    if (number == HOT_SITES_MAX)
        return 0;
    /* What seldom runs fills the end of one cache line, and the stub starts the next. */
    const uintptr_t start = area->next;
    area_add_place(area, start, probe->name ? 0 : probe->target, 0, false);
    const uintptr_t stub = round_up(start + FALLBACK_ROOM, CACHE_LINE),
                    fallback = stub - FALLBACK_ROOM;
    code->next += fallback - start;
    code_site_fallback(code, probe->stub);
    code->next += stub - sizeof number - code_address(code);
    code_put_word(code, number);
    const uintptr_t others = at.is_guarded ? code_site_guard(code, each->site, probe->stub) : 0;
    hot_sites[number] =
        (struct hot_site){each->site, others, patched_key(image, probe), number, at.slot != 0};
    if (at.slot)
        code_slot_guard(code, at.slot, probe->called, code_branch_target(at.branch));
    code_site_counter(code, number, fallback);
    go_onward(area, code, probe->onward);
    area->next = code_address(code);
    return stub;
}

static struct address_range pages_of_branch(uintptr_t branch)
{
    return pages_around(branch - sizeof(uint32_t), sizeof(uint32_t));
}

/* The batch's branches are all in the pages of its first. False if any was left out. */
static bool add_batch(struct patched *image)
{
    const uintptr_t start = image->area.next;
    struct code code = {batch.bytes, start - (uintptr_t)batch.bytes};
    size_t written = 0;
    for (; written < batch.count; written++) {
        struct candidate *each = &batch.sites[written];
        each->stub = write_stub(image, &code, each);
        if (!each->stub)
            break;
    }
    if (!written || !running_code_write(start, batch.bytes, image->area.next - start))
        return false;
    const struct address_range pages = pages_of_branch(batch.sites->at.branch);
    uint8_t *copy = running_code_copy(pages);
    for (const struct candidate *each = batch.sites; copy && each < batch.sites + written; each++) {
        const uint32_t word = code_retargeted(each->at.branch, each->stub);
        __builtin_memcpy(copy + (each->at.branch - sizeof word - pages.start), &word, sizeof word);
    }
    return copy && running_code_replace(pages, copy) == 0 && written == batch.count;
}

static bool is_vacant(struct position at)
{
    return at.branch && !at.found;
}

/* Adds those of the thread's warm items that are direct calls in these pages. A site's first slot
 * follows from its address; the few that are in another get their stubs later. */
static void add_neighbours(const struct patched *image, struct address_range pages)
{
    const struct directory *directory = this_directory;
    struct cprof_call *const *slots = load_relaxed(&directory->slots);
    for (uintptr_t at = pages.start; slots && at < pages.end && batch.count < BATCH_MAX; at += 4) {
        const struct cprof_call *call = slots[at / 4 & directory->mask];
        if (!call || call->site / 4 != at / 4 || call->calls < WARM_CALLS ||
            call->site < pages.start + sizeof(uint32_t) || call->site == batch.sites->at.branch ||
            call->runtime_key - image->first_key >= image->probe_count)
            continue;
        const struct probe *probe = patched_probe(image, call->runtime_key);
        const struct position position = locate(image, probe, call->site);
        if (probe->onward && is_vacant(position) && position.branch == call->site)
            batch.sites[batch.count++] = (struct candidate){probe, call->site, position, 0};
    }
}

void hot_site_add(struct patched *image, const struct probe *probe, uintptr_t site)
{
    if (!probe->onward || !load_relaxed(&image->takes_hot_sites) ||
        !is_vacant(locate(image, probe, site)))
        return;
    lock_acquire(&patched_lock);
    if (!hot_sites)
        hot_sites = pages_map(HOT_SITES_MAX * sizeof *hot_sites);
    const struct position at = locate(image, probe, site);
    if (is_vacant(at)) {
        batch.sites[0] = (struct candidate){probe, site, at, 0};
        batch.count = 1;
        if (!at.is_guarded)
            add_neighbours(image, pages_of_branch(at.branch));
        if (!hot_sites || !add_batch(image))
            store_relaxed(&image->takes_hot_sites, false);
    }
    lock_release(&patched_lock);
}
