/* From counts of basic blocks to executions per line.
 *
 * A block's count holds from its hook's call to the next branch or hook. Reading the code also
 * finds the hooks that never ran, whose lines have a count of zero rather than none. */
#include "object/machine_code.h"
#include "profile/source/line_owner.h"
#include "profile/source/line_rows.h"

#include <string.h>

#define BLOCK_HOOK "__sanitizer_cov_trace_pc"

enum { MAX_ON_ONE_LINE = 4096 }; /* Functions that share a line number, in any files. */

struct block_code {
    uint64_t start, end;
    uint64_t hook_size; /* Of the call at `start`; 0 for a function's first block. */
    uint64_t count;
};

struct sweep {
    struct line_rows *rows;
    struct map counts_by_address, swept;
    ARRAY(uint64_t) counts;
    struct map counted_by_line; /* Functions with hooks, which own their inlined copies. */

    struct object *object;
    uint32_t function, image;
};

static void raise_executions(struct line_rows *rows, uint32_t row, uint64_t count)
{
    struct line_cost *cost = &rows->costs->rows.items[row];
    cost->has_executions = true;
    if (count > cost->executions)
        cost->executions = count;
}

static void index_functions(struct sweep *sweep)
{
    const struct profile *profile = sweep->rows->costs->profile;
    for (uint32_t id = 0;
         profile->summary.hooks & CPROF_HOOKS_INSTRUMENT && id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        for (uint32_t nth = 0; function->calls_known && function->line && nth < MAX_ON_ONE_LINE;
             nth++)
            if (map_intern(&sweep->counted_by_line, function->line, nth, id) == id)
                break;
    }
}

static uint32_t counted_function(const struct sweep *sweep, const struct source_function *source)
{
    const struct profile *profile = sweep->rows->costs->profile;
    uint32_t id;
    for (uint32_t nth = 0; (id = map_get(&sweep->counted_by_line, source->line, nth)) != NO_ID;
         nth++)
        if (function_is_source(&profile->functions.items[id], source))
            break;
    return id;
}

static void count_code(struct sweep *sweep, struct block_code block)
{
    /* Code that the compiler gave no line falls under the line before it in memory, which may not
     * have run. Asking from a byte earlier shows which line began before the block. */
    const struct line_ranges ranges = object_lines_in(sweep->object, block.start - 1, block.end);
    for (size_t i = 0; i < ranges.count; i++) {
        const struct line_range *range = &ranges.items[i];
        if (!range->line || range->start < block.start ||
            range->end <= block.start + block.hook_size)
            continue;
        struct line_cost place = {sweep->function, range->line, range->file, .image = sweep->image};
        const struct source_frames frames = object_frames_at(sweep->object, range->start);
        if (frames.count > 1) {
            const uint32_t counted = counted_function(sweep, &frames.items[0].function);
            if (counted != NO_ID)
                place.function = counted;
            else if (sweep->rows->attribution == LINES_INNERMOST)
                place.inlined_from =
                    line_rows_name(sweep->rows, source_symbol(&frames.items[0].function));
            else
                continue; /* A loop in the callee says nothing of the line that calls it. */
        }
        raise_executions(sweep->rows, line_row(sweep->rows, place), block.count);
    }
}

static bool calls_hook(const struct sweep *sweep, struct machine_instruction instruction)
{
    const struct symbol *callee =
        instruction.flow == FLOW_CALL ? object_symbol_at(sweep->object, instruction.target) : NULL;
    return callee && strcmp(callee->name, BLOCK_HOOK) == 0;
}

static void sweep_symbol(struct sweep *sweep, const struct symbol *symbol)
{
    const uint64_t end = symbol->address + symbol->size;
    struct block_code block = {.start = symbol->address};
    bool in_prologue = !strstr(symbol->name, ".cold"), in_block = false;
    for (uint64_t address = symbol->address, next; address < end; address = next) {
        const struct machine_instruction instruction =
            decode_instruction(object_elf(sweep->object), address);
        if (!instruction.size)
            return;
        next = address + instruction.size;
        const bool is_hook = calls_hook(sweep, instruction);
        if (!is_hook && instruction.flow != FLOW_BRANCH && next < end)
            continue;
        block.end = is_hook ? address : next;
        if (in_block)
            count_code(sweep, block);
        /* What comes before the first hook runs as often as it does. */
        if (!in_prologue)
            block = (struct block_code){.start = address, .hook_size = instruction.size};
        const uint32_t id = map_get(&sweep->counts_by_address, next - 1, sweep->image);
        block.count = id < sweep->counts.count ? sweep->counts.items[id] : 0;
        in_prologue = false;
        in_block = is_hook;
    }
}

static void add_block(struct sweep *sweep, const struct block *block)
{
    const struct profile *profile = sweep->rows->costs->profile;
    const struct location *location = &profile->locations.items[block->location];
    sweep->function = block->function;
    sweep->image = location->image;
    sweep->object = profile->images.items[location->image].object;
    const struct symbol *symbol =
        sweep->object ? object_symbol_at(sweep->object, location->address) : NULL;
    /* Without the code, as in a stored profile, only the hook's own line is known. */
    if (!symbol || !location->file) {
        raise_executions(sweep->rows, line_row_at(sweep->rows, block->function, block->location),
                         block->count);
        return;
    }
    const uint32_t fresh = (uint32_t)sweep->swept.count;
    if (map_intern(&sweep->swept, symbol->address, location->image, fresh) == fresh)
        sweep_symbol(sweep, symbol);
}

void add_executions(struct line_rows *rows)
{
    const struct profile *profile = rows->costs->profile;
    if (!profile->blocks.count)
        return;
    struct sweep sweep = {.rows = rows};
    index_functions(&sweep);
    for (size_t i = 0; i < profile->blocks.count; i++) {
        const struct block *block = &profile->blocks.items[i];
        if (block->location == NO_ID)
            continue;
        const struct location *location = &profile->locations.items[block->location];
        const uint32_t id = map_intern(&sweep.counts_by_address, location->address, location->image,
                                       (uint32_t)sweep.counts.count);
        if (id == sweep.counts.count)
            array_push(&sweep.counts, 0);
        sweep.counts.items[id] += block->count;
    }
    for (size_t i = 0; i < profile->blocks.count; i++)
        if (profile->blocks.items[i].location != NO_ID)
            add_block(&sweep, &profile->blocks.items[i]);
    map_free(&sweep.counts_by_address);
    map_free(&sweep.swept);
    map_free(&sweep.counted_by_line);
    array_free(&sweep.counts);
}
