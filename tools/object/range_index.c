#include "object/range_index.h"

#include <stdbool.h>

void range_index_add(struct range_index *index, uint64_t start, uint64_t end, uint32_t value)
{
    if (start < end)
        array_push(&index->ranges, (struct address_range){start, end, value});
}

static int compare_starts(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

static bool is_finished(const struct range_index *index)
{
    for (size_t i = 1; i < index->ranges.count; i++)
        if (index->ranges.items[i].start < index->ranges.items[i - 1].end)
            return false;
    return true;
}

/* A binary heap with the greatest value first. */
struct heap {
    struct address_range *items;
    size_t count;
};

static void heap_push(struct heap *heap, struct address_range range)
{
    size_t hole = heap->count++;
    for (; hole && heap->items[(hole - 1) / 2].value < range.value; hole = (hole - 1) / 2)
        heap->items[hole] = heap->items[(hole - 1) / 2];
    heap->items[hole] = range;
}

static void heap_pop(struct heap *heap)
{
    const struct address_range last = heap->items[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < heap->count && heap->items[child + 1].value > heap->items[child].value)
            child++;
        if (heap->items[child].value <= last.value)
            break;
        heap->items[hole] = heap->items[child];
    }
    heap->items[hole] = last;
}

void range_index_finish(struct range_index *index)
{
    if (is_finished(index))
        return;
    array_sort(&index->ranges, compare_starts);
    const struct address_range *next = index->ranges.items, *last = next + index->ranges.count;
    struct heap open = {allocate(index->ranges.count, sizeof *open.items), 0};
    struct range_index flat = {0};
    for (uint64_t address = 0; next < last || open.count;) {
        if (!open.count)
            address = next->start;
        while (next < last && next->start == address)
            heap_push(&open, *next++);
        const struct address_range winner = open.items[0];
        const uint64_t end = next < last && next->start < winner.end ? next->start : winner.end;
        range_index_add(&flat, address, end, winner.value);
        address = end;
        while (open.count && open.items[0].end <= address)
            heap_pop(&open);
    }
    free(open.items);
    range_index_free(index);
    *index = flat;
}

size_t range_index_seek(const struct range_index *index, uint64_t address)
{
    size_t low = 0, high = index->ranges.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (index->ranges.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t range_index_find(const struct range_index *index, uint64_t address)
{
    const size_t position = range_index_seek(index, address);
    if (position == index->ranges.count || index->ranges.items[position].start > address)
        return NO_ID;
    return index->ranges.items[position].value;
}

void range_index_free(struct range_index *index)
{
    array_free(&index->ranges);
}

static int compare_start_and_value(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->value, b->value);
}

void range_index_sort(struct range_index *index)
{
    array_sort(&index->ranges, compare_start_and_value);
}

size_t range_index_first_at(const struct range_index *sorted, uint64_t start)
{
    size_t low = 0;
    for (size_t high = sorted->ranges.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (sorted->ranges.items[middle].start < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
