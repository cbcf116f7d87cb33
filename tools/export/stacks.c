#include "export/stacks.h"

bool *stacks_kept(const struct request *request)
{
    const struct profile *profile = request->profile;
    bool *kept = allocate(profile->nodes.count, sizeof *kept);
    for (size_t id = 0; id < profile->nodes.count; id++) {
        const struct node *node = &profile->nodes.items[id];
        kept[id] = request->selection->function_shown[node->function] ||
                   (node->parent != NO_ID && kept[node->parent]);
    }
    return kept;
}

bool *frames_kept(const struct request *request)
{
    const struct profile *profile = request->profile;
    bool *kept = allocate(profile->frames.count, sizeof *kept);
    for (size_t id = 0; id < profile->frames.count; id++) {
        const struct frame *frame = &profile->frames.items[id];
        kept[id] = request->selection->function_shown[frame->function] ||
                   (frame->parent != NO_ID && kept[frame->parent]);
    }
    return kept;
}

uint32_t line_in_function(const struct profile *profile, uint32_t function, uint32_t location)
{
    const struct function *owner = &profile->functions.items[function];
    if (location == NO_ID || !owner->file)
        return owner->line;
    const struct location *place = &profile->locations.items[location];
    if (place->file == owner->file && place->line)
        return place->line;
    for (uint32_t id = place->inlining; id != NO_ID; id = profile->inlinings.items[id].outer)
        if (profile->inlinings.items[id].call_file == owner->file)
            return profile->inlinings.items[id].call_line;
    return owner->line;
}

uint32_t frame_arc(const struct profile *profile, const struct frame *frame)
{
    return frame->site == NO_ID ? NO_ID : profile->sites.items[frame->site].arc;
}

uint32_t first_time_event(const struct profile *profile)
{
    for (uint32_t id = 0; id < profile->events.count; id++)
        if (profile->events.items[id].is_time)
            return id;
    return NO_ID;
}
