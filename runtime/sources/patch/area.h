/* area.h: memory for an image's stubs, within a long branch's reach of it. */
#pragma once
#include "base/address_range.h"
#include "base/arena.h"
#include "sources/patch/code.h"

enum { STUB_SIZE_MAX = 256, STUB_PLACES_MAX = 48 };

/* From `offset` in the area to the next place, a thread is as if it were about to run the program's
 * instruction at `origin`, but for what the stub has pushed. Samples and stacks go by this. */
struct place {
    uint32_t offset;
    int32_t origin; /* From the area's start; 0 for the start of some other image's function. */
    uint8_t pushed;
    bool is_moved; /* The stub is running that very instruction. */
};

struct area {
    struct address_range range;
    uintptr_t next;
    struct place *places;
    size_t place_count, place_capacity;
};

/* It is writable until it is sealed. `stubs` is the most that will be written by then. */
bool area_open(struct area *area, struct address_range image, size_t stubs, size_t later_size,
               struct arena *arena);
/* Makes it executable, and gives up all but `later_size` of what is left. Returns 0 or -errno. */
int area_seal(struct area *area, size_t later_size);
void area_close(struct area *area);

/* Whether another stub fits. */
bool area_has_room(const struct area *area);

/* Describes the code from `address` on. Addresses must rise. */
void area_add_place(struct area *area, uintptr_t address, uintptr_t origin, unsigned pushed,
                    bool is_moved);
/* Safe in a signal handler. */
const struct place *area_place_at(const struct area *area, uintptr_t address);

static inline uintptr_t place_origin(const struct area *area, const struct place *place)
{
    return place->origin ? area->range.start + (uintptr_t)place->origin : 0;
}
