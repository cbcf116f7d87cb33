/* process_samples.c: a thread's samples, and whose each one is. */
#include "profile/builder/events.h"
#include "profile/files/process_heap.h"
#include "profile/files/process_waits.h"

#include <string.h>

/* A hook, or the stub that leads to one. */
static bool is_hook(const char *symbol)
{
    static const char *const hooks[] = {"mcount",
                                        "_mcount",
                                        "__fentry__",
                                        "__cyg_profile_func_enter",
                                        "__cyg_profile_func_exit",
                                        "__sanitizer_cov_trace_pc"};
    const size_t length = strcspn(symbol, "@");
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        if (!strncmp(hooks[i], symbol, length) && !hooks[i][length])
            return true;
    return false;
}

/* Before format 3, the runtime guessed at the call that left the top frame. The guess counts if it
 * lies in that frame's code. */
static uint32_t guessed_call(struct process_reader *reader, const struct cprof_sample *sample,
                             const struct cprof_arc *top, uint32_t host)
{
    const struct module *module = reader_module(reader, top->pc_module);
    if (!module || sample->flags & CPROF_SAMPLE_BLOCKED || sample->site <= module->start ||
        sample->site > module->end ||
        reader_function_at(reader, top->pc_module, sample->site - 1) != host)
        return NO_ID;
    return location_at(reader->builder, reader_address(reader, top->pc_module, sample->site - 1),
                       LOCATION_OF_CALL);
}

static uint32_t lone_frame(struct process_reader *reader, uint32_t parent, uint32_t code)
{
    return builder_frame(reader->builder, parent,
                         code == NO_ID ? reader_function_at(reader, 0, 0) : code, NO_ID);
}

/* One unwind table covers the whole PLT, whose stubs have a name each. */
static uint32_t named_frame(struct process_reader *reader, uint32_t id, uint32_t code)
{
    const struct profile *profile = builder_profile(reader->builder);
    const struct frame frame = profile->frames.items[id];
    if (code == NO_ID || code == frame.function ||
        !strstr(profile->functions.items[code].symbol, "@plt"))
        return id;
    if (frame.site == NO_ID)
        return lone_frame(reader, frame.parent, code);
    const struct site site = profile->sites.items[frame.site];
    const uint32_t caller = profile->arcs.items[site.arc].caller;
    return builder_frame(reader->builder, frame.parent, code,
                         builder_site(reader->builder, caller, code, site.location));
}

/* `code` is the function at the sample's PC, or NO_ID if it has none. */
static uint32_t sample_frame(struct process_reader *reader, const struct cprof_sample *sample,
                             uint32_t code)
{
    struct cprof_node node;
    struct cprof_arc top;
    uint32_t frame = reader_node_frame(reader, sample->node, &node);
    if (sample->top && node.arc != sample->top)
        frame = reader_push(reader, frame, sample->top);
    /* The unwinder has found the very frame of the PC, unless that is one of start-up. */
    if (sample->top && reader_is_stack_call(reader, sample->top))
        return frame != NO_ID ? named_frame(reader, frame, code) : lone_frame(reader, NO_ID, code);
    const struct arc_meaning *meaning = sample->top ? reader_arc(reader, sample->top, &top) : NULL;
    if (!meaning)
        return code == NO_ID && frame != NO_ID ? frame : lone_frame(reader, frame, code);
    const uint32_t callee = meaning->callee_plus_one - 1;
    if (code == NO_ID)
        return frame;
    const uint32_t host = reader_function_at(reader, top.pc_module, top.pc - 1);
    /* An image's code without bounds is all one function, which says nothing about the PC. */
    const struct function *function = &builder_profile(reader->builder)->functions.items[code];
    if (code == callee || (code == host && (function->has_symbol || function->address)))
        return frame;
    const uint32_t site = builder_sampled_site(reader->builder, callee, code,
                                               guessed_call(reader, sample, &top, host));
    return builder_frame(reader->builder, frame, code, site);
}

static struct amount amount_of(const struct cprof_sample *sample, const struct event_type *type)
{
    return sampled_amount(sample->hits, type->counts_hits ? sample->hits : sample->value);
}

/* Returns false for overhead. */
static bool place_sample(struct process_reader *reader, const struct cprof_sample *stored,
                         struct sample *sample)
{
    const struct module *module = reader_module(reader, stored->pc_module);
    const bool has_pc = !(stored->flags & CPROF_SAMPLE_NO_PC);
    if (stored->flags & CPROF_SAMPLE_OVERHEAD || (has_pc && module && module->is_runtime))
        return false;
    const uint64_t pc = stored->flags & CPROF_SAMPLE_RETURN_PC ? stored->pc - 1 : stored->pc;
    const uint32_t code = has_pc ? reader_function_at(reader, stored->pc_module, pc) : NO_ID;
    if (has_pc && is_hook(builder_profile(reader->builder)->functions.items[code].symbol))
        return false;
    sample->frame = sample_frame(reader, stored, code);
    if (has_pc)
        sample->location = location_at(
            reader->builder, reader_address(reader, stored->pc_module, pc), LOCATION_OF_CODE);
    if (stored->flags & CPROF_SAMPLE_CUT)
        reader->cut_samples += stored->hits;
    return true;
}

static void read_sample(struct process_reader *reader, uint32_t thread,
                        const struct file_record *record, uint32_t at)
{
    struct cprof_holder holder;
    const cprof_ref ref = profile_file_item(reader->file, record, at, &holder, sizeof holder);
    const struct cprof_sample stored = holder.sample;
    /* A live file may show an item before its first hit. */
    if (!stored.hits)
        return;
    struct sample sample = {.thread = thread, .frame = NO_ID, .location = NO_ID};
    const bool is_overhead = !place_sample(reader, &stored, &sample);
    for (size_t type = 0; type < PROFILE_EVENTS_MAX; type++) {
        if (event_types[type].kind != stored.event ||
            (event_types[type].only_blocked && !(stored.flags & CPROF_SAMPLE_BLOCKED)))
            continue;
        sample.event = reader->events[type];
        sample.amount = amount_of(&stored, &event_types[type]);
        if (sample.event != NO_ID)
            timeline_see_sample(&reader->timeline, ref, &sample);
        if (is_overhead)
            builder_overhead(reader->builder, thread, sample.event, sample.amount);
        else
            builder_sample(reader->builder, &sample);
    }
    if (stored.event == CPROF_EVENT_WALL && stored.flags & CPROF_SAMPLE_BLOCKED && !is_overhead)
        read_wait(reader, &stored, &sample);
    if (stored.event == CPROF_EVENT_HEAP && !is_overhead)
        read_holder(reader, &holder, sample);
}

void read_thread_samples(struct process_reader *reader, const struct thread_records *records)
{
    read_thread_stacks(reader, records);
    for (size_t i = 0; i < records->count; i++)
        for (uint32_t at = 0; records->items[i]->header.tag == CPROF_TAG_SAMPLE &&
                              at < records->items[i]->header.count;
             at++)
            read_sample(reader, records->thread, records->items[i], at);
}
