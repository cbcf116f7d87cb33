/* A gmon.out's bins go where glibc meant them, and gprof's layout gets gprof's estimates. */
#include "export/gprof_estimate.h"
#include "profile/files/gmon.h"
#include "support/loaded.h"
#include "support/synthetic.h"

#include "object/object.h"

static void put_number(struct output *out, uint64_t value, size_t size)
{
    put_bytes(out, &value, size);
}

/* One tick on the first instruction of each of this program's functions, binned as glibc does for
 * a range of that size. With `spare` its bins drift from an even division of the range. */
static void ticks_on_entries_find_their_functions(uint64_t spare)
{
    struct error error;
    struct object *object = object_open("/proc/self/exe", (struct debug_dirs){0}, &error);
    const struct symbol_list symbols = object_symbols(object);
    const struct symbol last = symbols.items[symbols.count - 1];
    const uint64_t low = symbols.items[0].address / 4 * 4;
    const uint64_t code = (last.address + last.size - low) / 16 * 16 + 16 + spare;
    const uint64_t bytes = (code / 2 + 7) / 8 * 8;
    const uint64_t scale = (uint64_t)((float)bytes / (float)code * 65536);
    uint16_t *bins = allocate(bytes, 1);
    uint64_t ticks = 0;
    for (size_t i = 1; i < symbols.count; i++) {
        const struct symbol *symbol = &symbols.items[i], *before = symbol - 1;
        if (symbol->size < 4 || symbol->address - before->address - before->size < 4)
            continue; /* The bin could be a neighbour's too. */
        if (strchr(symbol->name, '.'))
            continue; /* A clone shares its function's row. */
        bins[(symbol->address - low) / 2 * scale / 65536]++;
        ticks++;
    }
    struct output file = {0};
    put_bytes(&file, "gmon\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 21);
    put_number(&file, low, 8);
    put_number(&file, low + code, 8);
    put_number(&file, bytes / 2, 4);
    put_number(&file, 100, 4);
    put_bytes(&file, "seconds\0\0\0\0\0\0\0\0s", GMON_DIMENSION_SIZE);
    put_bytes(&file, bins, bytes);
    save_bytes("gmon.out", file.bytes, file.size);

    struct profile *profile =
        load((struct load_options){.paths = WORDS("/proc/self/exe", "gmon.out")});
    CHECK(ticks >= 8);
    CHECK_EQUAL(profile->functions.count, ticks);
    for (size_t id = 0; id < profile->functions.count; id++)
        CHECK(profile->functions.items[id].has_symbol);
    profile_free(profile);
    output_free(&file);
    free(bins);
    object_close(object);
}

/* main calls `cheap` and `dear`, which enter the cycle of ping and pong 1 and 3 times. */
static void time_is_shared_out_by_calls(void)
{
    enum { MAIN, CHEAP, DEAR, PING, PONG, LEAF, FUNCTIONS };
    static const char *const names[] = {"main", "cheap", "dear", "ping", "pong", "leaf"};
    static const uint32_t calls[][3] = {{MAIN, CHEAP, 1}, {MAIN, DEAR, 1},  {CHEAP, PING, 1},
                                        {DEAR, PONG, 3},  {PING, PONG, 50}, {PONG, PING, 50},
                                        {PONG, LEAF, 9},  {LEAF, LEAF, 9}};
    const struct load_options options = {0};
    struct builder *builder = builder_new(&options, (struct words){0});
    builder_begin_input(builder, "made");
    builder_process(builder, &(struct process){.program = NO_ID}, (struct words){0});
    builder_thread(builder, &(struct thread){0});
    const uint32_t event = builder_event(builder, "cpu", 1, NULL);
    for (uint32_t id = 0; id < FUNCTIONS; id++) {
        builder_function(builder, &(struct function){.symbol = names[id], .image = NO_ID});
        builder_sample(builder, &(struct sample){0, builder_frame(builder, NO_ID, id, NO_ID), NO_ID,
                                                 event, sampled_amount(1, 4ULL * NS_PER_SECOND)});
    }
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        builder_calls(builder, builder_site(builder, calls[i][0], calls[i][1], NO_ID),
                      (struct counts){.calls = calls[i][2]});
    struct error error;
    struct profile *profile = builder_finish(builder, &error);
    struct gprof_estimate estimate = gprof_estimate(profile, event);
    static const double children[] = {20, 3, 9, 0, 4, 0};
    for (size_t id = 0; id < FUNCTIONS; id++)
        CHECK_BETWEEN(estimate.children[id], children[id], children[id]);
    CHECK_BETWEEN(estimate.arcs[3].self, 6, 6);
    CHECK_BETWEEN(estimate.arcs[4].self, 0, 0);
    gprof_estimate_free(&estimate);
    profile_free(profile);
}

/* Whatever the compiler's flags, some functions follow padding. */
#define PADDED(name)                                                                               \
    __asm__(".text\n.balign 16\n.fill 16\n.type " #name ",%function\n" #name ": .fill 16\n"        \
            ".size " #name ",16\n.fill 16\n");
PADDED(padded1)
PADDED(padded2)
PADDED(padded3)
PADDED(padded4)
PADDED(padded5)
PADDED(padded6)
PADDED(padded7)
PADDED(padded8)

int main(void)
{
    for (uint64_t spare = 0; spare < 16; spare += 4)
        ticks_on_entries_find_their_functions(spare);
    time_is_shared_out_by_calls();
    return unit_finish();
}
