#include "sources/patch/area.h"

#include <sys/mman.h>

#include "base/system.h"

/* Lower down, a null pointer with an offset would no longer fault. */
enum { LOWEST_ADDRESS = 1 << 20 };

/* The kernel takes an address as a hint, and what it chooses instead often does as well. */
static uintptr_t try_to_map(uintptr_t hint, size_t size, struct address_range image)
{
    const long mapped =
        sys(SYS_mmap, hint & ~(uintptr_t)(LARGEST_PAGE - 1), size, PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    const uintptr_t start = (uintptr_t)mapped, end = start + size;
    if (mapped < 0)
        return 0;
    if ((end > image.end ? end : image.end) - (start < image.start ? start : image.start) <
        CODE_REACH)
        return start;
    pages_unmap((void *)start, size);
    return 0;
}

/* Below the image if possible; else far above it, to leave the heap room to grow. */
static uintptr_t map_near(struct address_range image, size_t size)
{
    enum { STEPS = 64 };
    const size_t step = CODE_REACH / STEPS;
    uintptr_t start = 0;
    for (size_t i = 0; !start && i < STEPS && image.start >= LOWEST_ADDRESS + size + i * step; i++)
        start = try_to_map(image.start - size - i * step, size, image);
    for (size_t i = STEPS - 1; !start && i * step > size; i--)
        start = try_to_map(image.start + i * step - size, size, image);
    return start;
}

bool area_open(struct area *area, struct address_range image, size_t stubs, size_t later_size,
               struct arena *arena)
{
    const size_t size = round_up((stubs + 1) * STUB_SIZE_MAX + later_size, LARGEST_PAGE);
    /* Few stubs come near their limits, and only the pages that are used take memory. */
    const size_t places = stubs * 8 + later_size / 8 + STUB_PLACES_MAX;
    *area = (struct area){.places = arena_take(arena, places * sizeof *area->places),
                          .place_capacity = places};
    area->next = area->places ? map_near(image, size) : 0;
    area->range = (struct address_range){area->next, area->next ? area->next + size : 0};
    return area->next != 0;
}

int area_seal(struct area *area, size_t later_size)
{
    const size_t size = round_up(area->next - area->range.start + later_size, LARGEST_PAGE);
    if (area->range.start + size < area->range.end) {
        pages_unmap((void *)(area->range.start + size), area->range.end - area->range.start - size);
        area->range.end = area->range.start + size;
    }
    /* The kernel brings the instruction cache up to date when a page first becomes executable. */
    return (int)sys(SYS_mprotect, area->range.start, area->range.end - area->range.start,
                    PROT_READ | PROT_EXEC);
}

void area_close(struct area *area)
{
    if (area->range.start)
        pages_unmap((void *)area->range.start, area->range.end - area->range.start);
    *area = (struct area){0};
}

bool area_has_room(const struct area *area)
{
    return area->next + STUB_SIZE_MAX <= area->range.end &&
           area->place_count + STUB_PLACES_MAX <= area->place_capacity;
}

void area_add_place(struct area *area, uintptr_t address, uintptr_t origin, unsigned pushed,
                    bool is_moved)
{
    area->places[area->place_count] = (struct place){
        .offset = (uint32_t)(address - area->range.start),
        .origin = origin ? (int32_t)(origin - area->range.start) : 0,
        .pushed = (uint8_t)pushed,
        .is_moved = is_moved,
    };
    publish(&area->place_count, area->place_count + 1);
}

const struct place *area_place_at(const struct area *area, uintptr_t address)
{
    static const struct place unknown;
    size_t low = 0;
    for (size_t high = load_published(&area->place_count); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (area->places[middle].offset <= address - area->range.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &area->places[low - 1] : &unknown;
}
