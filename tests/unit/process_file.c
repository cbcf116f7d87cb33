/* Process files with made-up records, so that every figure is exact. */
#include "support/loaded.h"
#include "support/synthetic.h"

SUBJECT(root)
SUBJECT(ping)
SUBJECT(pong)
SUBJECT(leaf)
SUBJECT(unhooked)

static struct profile *finish(struct synthetic *file)
{
    synthetic_save(file, "made.out");
    return load((struct load_options){.paths = WORDS("made.out")});
}

/* root -> ping -> pong -> ping -> pong -> leaf */
static void cycle_counts_each_sample_once(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, 6, 0);
    const cprof_ref outer_ping = synthetic_arc(&file, first, ping, 1, 5, 0);
    const cprof_ref outer_pong = synthetic_arc(&file, outer_ping, pong, 1, 4, 0);
    const cprof_ref inner_ping = synthetic_arc(&file, outer_pong, ping, 1, 3, CPROF_ARC_INNER);
    const cprof_ref inner_pong = synthetic_arc(&file, inner_ping, pong, 1, 999, CPROF_ARC_REPEAT);
    const cprof_ref last = synthetic_arc(&file, inner_pong, leaf, 1, 1, 0);
    const cprof_ref in_ping = synthetic_node(&file, synthetic_node(&file, 0, first), outer_ping);
    const cprof_ref in_both =
        synthetic_node(&file, synthetic_node(&file, in_ping, outer_pong), inner_ping);
    synthetic_sample(&file, ping,
                     (struct cprof_sample){.node = in_ping, .top = outer_ping, .hits = 30});
    synthetic_sample(&file, ping,
                     (struct cprof_sample){.node = in_both, .top = inner_ping, .hits = 7});
    synthetic_sample(&file, leaf,
                     (struct cprof_sample){
                         .node = synthetic_node(&file, in_both, last), .top = last, .hits = 3});

    struct profile *profile = finish(&file);
    CHECK_EQUAL(function_of(profile, "ping").calls, 2);
    CHECK_EQUAL(function_of(profile, "ping").call_seqs, 5);
    CHECK_EQUAL(function_of(profile, "pong").call_seqs, 4);
    CHECK_EQUAL(arc_of(profile, "pong", "ping").call_seqs, 3);
    CHECK_EQUAL(arc_of(profile, "ping", "pong").call_seqs, 4);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "ping").self), 37);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "ping").total), 40);
    CHECK_EQUAL(hits_of(profile, function_of(profile, "pong").total), 10);
    CHECK_EQUAL(hits_of(profile, arc_of(profile, "pong", "leaf").total), 3);
    CHECK_EQUAL(profile->nodes.count, 6); /* With the pong that the stack left out. */
    CHECK_EQUAL(profile->arcs.count, 5);
    CHECK_EQUAL(profile->notes.count, 0);
    profile_free(profile);
}

/* Killed in ping's third call, which was call 10 of 12. Each earlier one made three more. */
static void slots_add_to_their_arcs(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    file.version = FORMAT_2;
    file.process.state = CPROF_STATE_STARTED;
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, -1, 0);
    const cprof_ref to_ping = synthetic_arc(&file, first, ping, 1, 4, 0);
    const cprof_ref to_leaf = synthetic_arc(&file, to_ping, leaf, 2, 2, 0);
    synthetic_slot(&file, to_leaf, 1, 1);
    synthetic_slot(&file, 0, 0, 0);
    synthetic_slot(&file, to_ping, 2, 4 - 10);
    synthetic_slot(&file, to_leaf, 5, 5);
    struct profile *profile = finish(&file);
    CHECK_EQUAL(function_of(profile, "root").call_seqs, 12);
    CHECK_EQUAL(function_of(profile, "ping").calls, 3);
    CHECK_EQUAL(function_of(profile, "ping").call_seqs, 11);
    CHECK_EQUAL(arc_of(profile, "ping", "leaf").calls, 8);
    CHECK_EQUAL(arc_of(profile, "ping", "leaf").call_seqs, 8);
    CHECK(!has_note(profile, "damaged"));
    profile_free(profile);
}

static void a_slot_without_its_arc_is_reported(void)
{
    for (int fault = 0; fault < 4; fault++) {
        struct synthetic file = synthetic_start(1, PERIOD_NS);
        file.version = FORMAT_2;
        const cprof_ref arc = synthetic_arc(&file, 0, leaf, 2, 2, 0);
        const cprof_ref named[] = {
            arc + 1, arc - 1, arc - (cprof_ref)sizeof(struct format_2_arc) / CPROF_REF_UNIT, arc};
        if (named[fault] == arc)
            synthetic_thread(&file, (struct cprof_thread){.tid = 2});
        synthetic_slot(&file, named[fault], 5, 5);
        struct profile *profile = finish(&file);
        CHECK_EQUAL(function_of(profile, "leaf").calls, 2);
        CHECK(has_note(profile, "damaged"));
        profile_free(profile);
    }
}

/* Killed in a handler (lane 1) that interrupted a hook in ping, which was call 5 of 7. */
static void open_calls_are_finished_by_lane(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    file.process.state = CPROF_STATE_STARTED;
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, -1, 0);
    synthetic_arc(&file, first, leaf, 3, 3, 0);
    const cprof_ref interrupted = synthetic_arc(&file, first, ping, 1, -5, 0);
    synthetic_arc(&file, first, unhooked, 0, 0, 0);
    file.lane = 1;
    synthetic_arc(&file, synthetic_arc(&file, interrupted, pong, 1, -1, 0), leaf, 1, 1, 0);

    struct profile *profile = finish(&file);
    CHECK_EQUAL(function_of(profile, "root").call_seqs, 7);
    CHECK_EQUAL(function_of(profile, "ping").call_seqs, 3);
    CHECK_EQUAL(function_of(profile, "pong").call_seqs, 2);
    CHECK_EQUAL(id_of(profile, "unhooked"), NO_ID);
    CHECK_EQUAL(profile->processes.items[0].ended, ENDED_UNFINISHED);
    CHECK(has_note(profile, "unfinished"));
    profile_free(profile);
}

static void call_seqs_stay_between_calls_and_the_threads_calls(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, 6, 0);
    synthetic_arc(&file, synthetic_arc(&file, first, root, 1, 5, 0), leaf, 4, 3, 0);
    struct profile *profile = finish(&file);
    CHECK_EQUAL(function_of(profile, "root").call_seqs, 6);
    CHECK_EQUAL(function_of(profile, "leaf").call_seqs, 4);
    profile_free(profile);
}

static void samples_outside_the_top_frame(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    file.process.cpu_ns = 100 * (uint64_t)PERIOD_NS;
    file.process.paused_cpu_ns = 10 * (uint64_t)PERIOD_NS;
    const cprof_ref first = synthetic_arc(&file, 0, root, 1, 3, 0);
    synthetic_arc(&file, synthetic_arc(&file, first, ping, 1, 2, 0), leaf, 1, 1, 0);
    const struct cprof_sample in_root = {
        .node = synthetic_node(&file, 0, first), .top = first, .hits = 5};
    synthetic_sample(&file, unhooked, in_root);
    synthetic_sample(&file, ping, in_root); /* In its prologue. */
    synthetic_sample(&file, leaf, in_root);
    synthetic_sample(&file, root, (struct cprof_sample){.flags = CPROF_SAMPLE_OVERHEAD, .hits = 2});
    synthetic_sample(&file, root, (struct cprof_sample){.pc_module = RUNTIME_MODULE, .hits = 3});

    struct profile *profile = finish(&file);
    const struct function library = function_of(profile, "unhooked");
    CHECK(!library.calls_known && !library.total_known && hits_of(profile, library.self) == 5);
    const struct arc into_library = arc_of(profile, "root", "unhooked");
    CHECK(!into_library.calls_known && into_library.total_known &&
          hits_of(profile, into_library.total) == 5);
    CHECK_EQUAL(hits_of(profile, arc_of(profile, "root", "ping").total), 5);
    CHECK_EQUAL(function_of(profile, "leaf").callers.count, 1); /* No arc is invented. */
    CHECK_EQUAL(hits_of(profile, function_of(profile, "root").total), 15);
    CHECK_EQUAL(profile->events.items[0].overhead.hits, 5);
    CHECK_EQUAL(profile->events.items[0].unsampled, 70 * (uint64_t)PERIOD_NS);
    CHECK(has_note(profile, "unsampled"));
    profile_free(profile);
}

static void threads_and_events_are_chosen_at_load(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    synthetic_event(&file, (struct cprof_event){.kind = CPROF_EVENT_HEAP});
    synthetic_event(
        &file, (struct cprof_event){CPROF_EVENT_CYCLES, synthetic_text(&file, "no counter"), 1});
    for (uint32_t tid = 2; tid <= 4; tid++) {
        synthetic_thread(&file, (struct cprof_thread){tid, tid > 2 ? CPROF_THREAD_SHARED : 0, tid,
                                                      .name = "worker"});
        const cprof_ref top = synthetic_arc(&file, 0, leaf, tid, tid, 0);
        synthetic_sample(
            &file, leaf,
            (struct cprof_sample){.top = top, .event = CPROF_EVENT_HEAP, .hits = 2, .value = 100});
    }
    struct profile *profile = finish(&file);
    CHECK_EQUAL(profile->threads.count, 3);
    CHECK_EQUAL(profile->summary.threads, 1 + 1 + 3 + 4);
    CHECK_EQUAL(profile->events.count, 3);
    CHECK_STRING(profile->missing_events.items[0].unavailable, "no counter");
    profile_free(profile);

    profile = load((struct load_options){WORDS("made.out"), .threads = WORDS("work*"),
                                         .events = WORDS(" Heap, ")});
    const struct function worker = function_of(profile, "leaf");
    CHECK_EQUAL(worker.calls, 2);
    CHECK_EQUAL(profile_amount(profile, worker.self, profile_event(profile, "heap-bytes")).value,
                100);
    CHECK_EQUAL(
        profile_amount(profile, worker.self, profile_event(profile, "heap-allocations")).value, 2);
    CHECK(profile_amount(profile, worker.self, 0).variance == 0 && profile->events.count == 2);
    CHECK_EQUAL(profile->events.items[0].total.value, 300);
    profile_free(profile);
    CHECK(load_fails_with((struct load_options){WORDS("made.out"), .events = WORDS("wall")},
                          "it has: cpu, heap-bytes"));
}

static void an_empty_profile_says_why(uint64_t period, struct cprof_process process,
                                      const char *code)
{
    struct synthetic file = synthetic_start(1, period);
    file.process = process;
    file.process.start_ns = 1;
    struct profile *profile = finish(&file);
    unit_check(UNIT_PLACE(code), has_note(profile, code) && has_note(profile, "no-hooks"));
    profile_free(profile);
}

static void every_loss_has_a_note(void)
{
    for (size_t loss = 0; loss <= CPROF_LOSS_LIBCALLS + 1; loss++) {
        struct synthetic file = synthetic_start(1, PERIOD_NS);
        synthetic_sample(&file, root, (struct cprof_sample){.hits = 1});
        file.process.losses[loss] = 1;
        struct profile *profile = finish(&file);
        CHECK_EQUAL(profile->notes.count, 1);
        CHECK_EQUAL(has_note(profile, "unknown-loss"), loss > CPROF_LOSS_LIBCALLS);
        profile_free(profile);
    }
}

static void a_cut_file_gives_what_it_holds(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    const size_t before_arcs = file.bytes.size;
    synthetic_arc(&file, synthetic_arc(&file, 0, root, 1, 3, 0), leaf, 2, 2, 0);
    synthetic_seal(&file);
    const size_t first_end = before_arcs + sizeof(struct cprof_record) + sizeof(struct cprof_arc);
    const size_t second_end = first_end + (file.bytes.size - before_arcs) / 2;
    const struct load_options cut = {.paths = WORDS("cut.out")};
    for (size_t size = 0; size < file.bytes.size; size += 24) {
        save_bytes("cut.out", file.bytes.bytes, size);
        if (size < 2 * (size_t)CPROF_RECORD_ALIGN + sizeof file.process) {
            CHECK(load_fails_with(cut, size ? "cut.out: cut off" : "cut.out: the file is empty"));
            continue;
        }
        struct profile *profile = load(cut);
        CHECK(has_note(profile, "truncated"));
        CHECK_EQUAL(profile->summary.calls, size >= second_end ? 3 : size >= first_end);
        profile_free(profile);
    }
    file.bytes.bytes[CPROF_MAGIC_SIZE]++;
    save_bytes("cut.out", file.bytes.bytes, file.bytes.size);
    CHECK(load_fails_with(cut, "newer version"));
    output_free(&file.bytes);
}

static void unknown_tags_and_longer_items_are_skipped(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    const struct {
        struct cprof_arc arc;
        uint64_t future;
    } longer = {{.pc = (uintptr_t)leaf + 1,
                 .calls = 9,
                 .seqs = 9,
                 .callee = (uintptr_t)leaf,
                 .pc_module = PROGRAM_MODULE,
                 .callee_module = PROGRAM_MODULE},
                1};
    synthetic_item(&file, CPROF_TAG_FIRST_MERGED - 1, "new", 3);
    synthetic_item(&file, CPROF_TAG_ARC, &longer, sizeof longer);
    struct profile *profile = finish(&file);
    CHECK_EQUAL(function_of(profile, "leaf").calls, 9);
    CHECK(!has_note(profile, "truncated"));
    profile_free(profile);
}

static void a_library_call_with_hooks_counts_once(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    file.process.hooks |= CPROF_HOOKS_LIBCALLS;
    struct cprof_libcall call = {(uintptr_t)root + 1,           (uintptr_t)leaf, 5,
                                 synthetic_text(&file, "leaf"), PROGRAM_MODULE,  PROGRAM_MODULE};
    synthetic_item(&file, CPROF_TAG_LIBCALL, &call, sizeof call);
    call = (struct cprof_libcall){(uintptr_t)root + 1, 0, 7, synthetic_text(&file, "getpid"),
                                  PROGRAM_MODULE,      0};
    synthetic_item(&file, CPROF_TAG_LIBCALL, &call, sizeof call);
    synthetic_arc(&file, synthetic_arc(&file, 0, root, 1, 6, 0), leaf, 5, 5, 0);
    struct profile *profile = finish(&file);
    CHECK(function_of(profile, "leaf").calls == 5 && function_of(profile, "leaf").seqs_known);
    CHECK(arc_of(profile, "root", "getpid").calls == 7 &&
          !function_of(profile, "getpid").seqs_known);
    CHECK_EQUAL(profile->threads.items[0].calls, 13);
    profile_free(profile);
}

static void names_are_looked_up(void)
{
    struct synthetic file = synthetic_start(1, PERIOD_NS);
    synthetic_arc(&file, synthetic_arc(&file, 0, ping, 1, 3, 0), pong, 2, 2, 0);
    struct profile *profile = finish(&file);
    struct error error;
    CHECK_EQUAL(profile_find_function(profile, "pong", &error), id_of(profile, "pong"));
    CHECK_EQUAL(profile_find_function(profile, "process_file.c:ping", &error),
                id_of(profile, "ping"));
    CHECK(profile_find_function(profile, "pang", &error) == NO_ID &&
          strstr(error.message, "ping") && strstr(error.message, "pong"));
    struct selection selection;
    selection_make(&selection, profile,
                   &(struct filter){WORDS("p?ng"), .sort = SORT_SEQS, .top = 1});
    CHECK(selection.matched == 2 && selection.functions.count == 1 &&
          selection.functions.items[0] == id_of(profile, "ping"));
    selection_free(&selection);
    profile_free(profile);
}

int main(void)
{
    cycle_counts_each_sample_once();
    open_calls_are_finished_by_lane();
    slots_add_to_their_arcs();
    a_slot_without_its_arc_is_reported();
    call_seqs_stay_between_calls_and_the_threads_calls();
    samples_outside_the_top_frame();
    threads_and_events_are_chosen_at_load();
    an_empty_profile_says_why(0, (struct cprof_process){.cpu_ns = NS_PER_SECOND}, "sampling-off");
    an_empty_profile_says_why(PERIOD_NS, (struct cprof_process){.cpu_ns = 1000, .wall_ns = 2000},
                              "too-short");
    an_empty_profile_says_why(PERIOD_NS,
                              (struct cprof_process){.flags = CPROF_PROCESS_WAITED,
                                                     .cpu_ns = 1000,
                                                     .wall_ns = NS_PER_SECOND},
                              "only-waited");
    every_loss_has_a_note();
    a_cut_file_gives_what_it_holds();
    unknown_tags_and_longer_items_are_skipped();
    a_library_call_with_hooks_counts_once();
    names_are_looked_up();
    return unit_finish();
}
