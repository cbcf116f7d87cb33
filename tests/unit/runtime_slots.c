/* The table of slots: growth, crowded homes, and libraries that take turns at one address. */
#include "support/counting_invariants.h"

static struct host_lane lane;

static struct cprof_arc *call_once(uintptr_t callee, uintptr_t site, bool tunes)
{
    struct cprof_arc *arc = host_call(&lane, callee, site, tunes);
    host_return(&lane, 1);
    return arc;
}

static const struct slot *slot_of(uintptr_t callee, uintptr_t site)
{
    const struct arc_key key = host_key(&lane, callee, site);
    return slot_find(&lane.arcs.graph.slots, &key);
}

static void neighbours_in_the_code_are_neighbours_in_the_table(void)
{
    enum { CALLS = 20000 };
    host_open(&lane);
    for (int round = 0; round < 2; round++)
        for (uintptr_t i = 0; i < CALLS; i++)
            call_once(0x800000 + i * 7919 % 1000 * 256, 0x400000 + 10 * i, false);
    CHECK_EQUAL(lane.arcs.graph.arc_count, CALLS);
    size_t near = 0;
    for (uintptr_t i = 1; i < CALLS; i++) {
        const struct slot *before =
            slot_of(0x800000 + (i - 1) * 7919 % 1000 * 256, 0x400000 + 10 * (i - 1));
        const struct slot *slot = slot_of(0x800000 + i * 7919 % 1000 * 256, 0x400000 + 10 * i);
        near += slot > before && slot <= before + 3;
    }
    CHECK(near > CALLS - 10);
    check_invariants(&lane);
    host_close(&lane);
}

/* As the callees of one indirect call do. */
static void a_busy_arc_takes_over_a_shared_home(void)
{
    enum { CALLEES = 300, SITE = 0x400100 };
    host_open(&lane);
    for (int round = 0; round < 5; round++) {
        for (uintptr_t callee = 0x800000; callee < 0x800000 + CALLEES * 64; callee += 64) {
            call_once(callee, SITE, true);
            const struct arc_key key = host_key(&lane, callee, SITE);
            const struct slot_table *table = &lane.arcs.graph.slots;
            CHECK_EQUAL(slot_of(callee, SITE) - table->slots,
                        slot_home(&key) / sizeof(struct slot) % table->capacity);
        }
        check_invariants(&lane);
    }
    CHECK_EQUAL(lane.arcs.graph.arc_count, CALLEES);
    CHECK(lane.arcs.graph.slots.used <= CALLEES + 2);
    host_close(&lane);
}

static void libraries_at_one_address_keep_their_own_arcs(void)
{
    enum { LIBRARIES = 200 };
    host_open(&lane);
    for (uint64_t round = 1; round <= 3; round++) {
        /* NOLINTNEXTLINE(bugprone-too-small-loop-variable): the bound is a small constant. */
        for (host_library = 2; host_library < 2 + LIBRARIES; host_library++) {
            const struct cprof_arc *arc = call_once(HOST_LIBRARY + 0x1000, 0x400100, false);
            CHECK_EQUAL(arc->pc_module, host_library);
            CHECK_EQUAL(arc->calls, round);
        }
    }
    CHECK_EQUAL(lane.arcs.graph.arc_count, LIBRARIES);
    CHECK_EQUAL(lane.arcs.graph.slots.used, 2);
    check_invariants(&lane);
    host_close(&lane);
}

static void a_key_tells_the_caller_and_its_distance(void)
{
    const struct arc_key call = {.pc = 0x401020, .site = 0x402030, .callee = 0x401000};
    const struct frame caller = {.fingerprint = frame_fingerprint(0x402000, 0x7000)};
    const struct frame deeper = {.fingerprint = frame_fingerprint(0x402000, 0x5000)};
    const struct frame other = {.fingerprint = frame_fingerprint(0x403000, 0x7000)};
    const uint64_t key = slot_key(&call, 12345, &caller, 0x6fc0);
    CHECK_EQUAL(slot_key(&call, 12345, &deeper, 0x4fc0), key);
    CHECK(slot_key(&call, 12345, &deeper, 0x4fb0) != key);
    CHECK(slot_key(&call, 12345, &other, 0x6fc0) != key);
    CHECK(slot_key(&call, 12347, &caller, 0x6fc0) != key);
}

int main(void)
{
    neighbours_in_the_code_are_neighbours_in_the_table();
    a_busy_arc_takes_over_a_shared_home();
    libraries_at_one_address_keep_their_own_arcs();
    a_key_tells_the_caller_and_its_distance();
    return unit_finish();
}
