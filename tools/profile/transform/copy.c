/* copy.c: the parts of a copy that give things their ids. */
#include "profile/transform/copy.h"

#include <string.h>

static void copy_words(struct copy *copy)
{
    const struct profile *from = copy->from;
    struct profile *to = builder_profile(copy->builder);
    for (size_t i = 0; i < from->inputs.count; i++)
        array_push(&to->inputs, string_intern(&to->strings, from->inputs.items[i]));
    for (size_t i = 0; i < from->notes.count; i++)
        if (!note_is_derived(&from->notes.items[i]))
            profile_note(to, from->notes.items[i].code, "%s", from->notes.items[i].message);
}

static void copy_images(struct copy *copy)
{
    struct profile *from = copy->from, *to = builder_profile(copy->builder);
    for (size_t id = 0; id < from->images.count; id++)
        copy->images[id] = builder_borrow_image(copy->builder, &from->images.items[id]);
    for (size_t i = 0; i < from->objects.count; i++)
        array_push(&to->objects, from->objects.items[i]);
    from->objects.count = 0;
}

static void copy_functions(struct copy *copy)
{
    const struct profile *from = copy->from;
    for (size_t id = 0; id < from->functions.count; id++) {
        struct function function = from->functions.items[id];
        function.image = copied(copy->images, function.image);
        copy->functions[id] = builder_function(copy->builder, &function);
        for (size_t i = 0; i < function.images.count; i++)
            builder_function_image(copy->builder, copy->functions[id],
                                   copy->images[profile_list(from, function.images, i)]);
    }
}

static void copy_locations(struct copy *copy)
{
    const struct profile *from = copy->from;
    for (size_t id = 0; id < from->inlinings.count; id++) {
        struct inlining inlining = from->inlinings.items[id];
        inlining.outer = copied(copy->inlinings, inlining.outer);
        copy->inlinings[id] = builder_inlining(copy->builder, &inlining);
    }
    for (size_t id = 0; id < from->locations.count; id++) {
        struct location location = from->locations.items[id];
        location.image = copy->images[location.image];
        location.inlining = copied(copy->inlinings, location.inlining);
        copy->locations[id] = builder_known_location(copy->builder, &location);
    }
}

struct copy copy_begin(struct builder *builder, struct profile *from)
{
    struct copy copy = {
        .builder = builder,
        .from = from,
        .images = none_of(from->images.count),
        .functions = none_of(from->functions.count),
        .inlinings = none_of(from->inlinings.count),
        .inlined_calls = none_of(from->inlinings.count),
        .locations = none_of(from->locations.count),
        .processes = none_of(from->processes.count),
        .threads = none_of(from->threads.count),
        .sites = none_of(from->sites.count),
        .frames = none_of(from->frames.count),
    };
    memset(copy.events, 0xff, sizeof copy.events);
    copy_words(&copy);
    copy_images(&copy);
    copy_functions(&copy);
    copy_locations(&copy);
    return copy;
}

void copy_end(struct copy *copy)
{
    uint32_t *const tables[] = {copy->images,       copy->functions, copy->inlinings,
                                copy->locations,    copy->processes, copy->threads,
                                copy->sites,        copy->frames,    copy->inlined_functions,
                                copy->inlined_calls};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        free(tables[i]);
    profile_free(copy->from);
}

void copy_processes(struct copy *copy)
{
    const struct profile *from = copy->from;
    for (size_t id = 0; id < from->processes.count; id++) {
        struct process process = from->processes.items[id];
        const char **command = (const char **)allocate(process.command.count, sizeof *command);
        for (size_t i = 0; i < process.command.count; i++)
            command[i] = process_argument(from, &process, i);
        process.program = copied(copy->images, process.program);
        copy->processes[id] = builder_process(copy->builder, &process,
                                              (struct words){command, process.command.count});
        free((void *)command);
    }
}

void copy_thread(struct copy *copy, uint32_t id)
{
    struct thread thread = copy->from->threads.items[id];
    thread.process = copy->processes[thread.process];
    copy->threads[id] = builder_thread(copy->builder, &thread);
}

void copy_event(struct copy *copy, const struct event *event)
{
    const uint32_t id =
        builder_event(copy->builder, event->name, event->period, event->unavailable);
    if (id == NO_ID)
        return;
    copy->events[event - copy->from->events.items] = id;
    builder_expect(copy->builder, id, event->expected);
    builder_left_out(copy->builder, id, event->left_out);
}

void copy_events(struct copy *copy)
{
    for (size_t id = 0; id < copy->from->events.count; id++)
        copy_event(copy, &copy->from->events.items[id]);
    for (size_t id = 0; id < copy->from->missing_events.count; id++)
        copy_event(copy, &copy->from->missing_events.items[id]);
}

void copy_run(struct copy *copy)
{
    copy_processes(copy);
    for (uint32_t id = 0; id < copy->from->threads.count; id++)
        copy_thread(copy, id);
}
