#include "profile/files/process_waits.h"

#include "object/object.h"
#include "profile/system_calls.h"

/* No lock or condition of the C or C++ library is larger. */
enum { LARGEST_LOCK = 64 };

/* Leaves the address as the offset unless a variable holds it. */
static void name_object(const struct process_reader *reader, struct wait *wait)
{
    const struct profile *profile = builder_profile(reader->builder);
    for (size_t i = 0; i < reader->modules.count; i++) {
        const struct module *module = &reader->modules.items[i];
        struct object *object = profile->images.items[module->image].object;
        struct symbol variable;
        if (wait->offset < module->start || wait->offset >= module->end || !object ||
            !object_variable_at(object, wait->offset - module->bias, &variable))
            continue;
        wait->object = variable.name;
        wait->offset =
            variable.size <= LARGEST_LOCK ? 0 : wait->offset - module->bias - variable.address;
        return;
    }
}

void read_wait(struct process_reader *reader, const struct cprof_sample *stored,
               const struct sample *sample)
{
    const uint64_t call = stored->site >> CPROF_WAIT_CALL_SHIFT;
    const char *name = call ? system_call_name(reader->process.machine, call - 1) : NULL;
    char *number = call && !name ? format_string("system call %u", (unsigned)call - 1) : NULL;
    struct wait wait = {.thread = sample->thread,
                        .frame = sample->frame,
                        .location = sample->location,
                        .system_call = name ? name : number,
                        .offset = stored->site & CPROF_WAIT_OBJECT_MASK,
                        .ns = sample->amount.value,
                        .hits = sample->amount.hits};
    name_object(reader, &wait);
    builder_fact(reader->builder, FACT_WAIT, &wait);
    free(number);
}
