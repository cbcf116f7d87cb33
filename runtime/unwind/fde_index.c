#include "unwind/fde_index.h"

#include "base/system.h"

static struct eh_section part_from(const struct eh_section *whole, size_t offset)
{
    return (struct eh_section){whole->bytes + offset, whole->size - offset,
                               whole->address + offset};
}

size_t frames_search(struct eh_section *bytes, struct address_range code)
{
    /* A CIE has a length, a zero, its version and then its letters. */
    enum { ALIGNMENT = 4, FIRST_LETTER = 9 };
    const struct eh_section whole = *bytes;
    size_t most = 0;
    for (size_t offset = 0; offset + FIRST_LETTER < whole.size; offset += ALIGNMENT) {
        struct eh_fde fde;
        if (whole.bytes[offset + FIRST_LETTER] != 'z' || !eh_read_cie(&whole, offset, &fde.cie))
            continue;
        const struct eh_section run = part_from(&whole, offset);
        size_t count = 0, end = 0;
        for (size_t next = 0; eh_next_fde(&run, &next, &fde); end = next)
            count += fde.start >= code.start && fde.end <= code.end;
        if (count > most) {
            most = count;
            *bytes = (struct eh_section){run.bytes, end, run.address};
        }
        offset += end ? (end - 1) / ALIGNMENT * ALIGNMENT : 0;
    }
    return most;
}

static void sift_down(struct eh_index_entry *heap, size_t count, size_t parent)
{
    const struct eh_index_entry sinking = heap[parent];
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && heap[child + 1].start > heap[child].start;
        if (heap[child].start <= sinking.start)
            break;
        heap[parent] = heap[child];
    }
    heap[parent] = sinking;
}

/* qsort may allocate. */
static void heap_sort(struct eh_index_entry *entries, size_t count)
{
    for (size_t parent = count / 2; parent-- > 0;)
        sift_down(entries, count, parent);
    while (count-- > 1) {
        const struct eh_index_entry last = entries[count];
        entries[count] = entries[0];
        entries[0] = last;
        sift_down(entries, count, 0);
    }
}

struct eh_index fde_index_build(const struct eh_section *frames)
{
    struct eh_fde fde;
    size_t room = 0, count = 0;
    for (size_t next = 0; eh_next_fde(frames, &next, &fde);)
        room++;
    struct eh_index_entry *entries = room ? pages_map(room * sizeof *entries) : NULL;
    for (size_t next = 0; entries && count < room && eh_next_fde(frames, &next, &fde);) {
        const int64_t start = (int64_t)(fde.start - frames->address);
        if (start == (int32_t)start && fde.offset <= INT32_MAX)
            entries[count++] = (struct eh_index_entry){(int32_t)start, (int32_t)fde.offset};
    }
    if (entries)
        heap_sort(entries, count);
    return (struct eh_index){entries, count, frames->address};
}
