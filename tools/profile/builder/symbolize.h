/* symbolize.h: from addresses to the builder's functions and locations, each looked up once. */
#pragma once
#include "object/names.h"
#include "profile/builder/builder.h"

/* A link-time address. `image` may be NO_ID. */
struct code_address {
    uint32_t image;
    uint64_t address;
};

/* The function whose machine code holds the address. Without a symbol it is "[image]". */
uint32_t function_around(struct builder *builder, struct code_address code, enum part_clones parts);

/* The function that called a -pg hook from `hook_call`. Without a symbol it is "[image+0x1234]". */
uint32_t function_of_pg_hook(struct builder *builder, struct code_address hook_call);

/* The function that gave `entry` as its address to a hook that it called from `hook_call`. */
uint32_t function_of_hook(struct builder *builder, struct code_address entry,
                          struct code_address hook_call);

/* The function imported as `name`, which led to `target`. */
uint32_t function_of_import(struct builder *builder, const char *name, struct code_address target);

/* The imported function that the call before a return address leads to; NO_ID unless it was noted.
 */
void note_import_called(struct builder *builder, struct code_address site, uint32_t import);
uint32_t import_called_at(const struct builder *builder, struct code_address site);

enum location_use {
    LOCATION_OF_CODE,         /* A sample or a block: always with its line. */
    LOCATION_OF_CALL,         /* NO_ID unless the options ask for site lines. */
    LOCATION_OF_INLINED_CALL, /* The same, for the hook call of an inlined function. */
};

uint32_t location_at(struct builder *builder, struct code_address code, enum location_use use);

/* Only for speed: a -pg hook call, or else an entry, whose function will soon be asked for. */
void prefetch_hook(const struct builder *builder, struct code_address code, bool is_pg);
