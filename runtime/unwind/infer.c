#include "unwind/infer.h"

#include "arch/unwind.h"

enum { MOST_INSTRUCTIONS = 4096, PENDING_PATHS = 8, VISITED_BITS = 2048 };

/* A value in terms of the registers at the first instruction. */
enum origin { UNCHANGED, UNKNOWN, FROM_SP, FROM_FP };

struct value {
    uint8_t origin;
    bool is_loaded; /* It is the word at that address. */
    int32_t offset;
};

struct path {
    uintptr_t pc;
    struct value sp, sp_at_call;
    struct value registers[STACK_REGISTERS];
    struct value stored[STACK_REGISTERS], stored_at[STACK_REGISTERS];
};

struct search {
    const struct unwind_tables *tables;
    struct path pending[PENDING_PATHS]; /* Branches not yet taken. */
    size_t pending_count;
    uint8_t visited[VISITED_BITS / 8]; /* Targets of jumps, hashed. */
    enum inference found;
    struct rule *rule;
};

static struct value plus(struct value value, int32_t amount)
{
    value.offset = (int32_t)((uint32_t)value.offset + (uint32_t)amount);
    return value;
}

static bool is_address(struct value value)
{
    return value.origin >= FROM_SP && !value.is_loaded;
}

static bool is_same_address(struct value a, struct value b)
{
    return is_address(a) && a.origin == b.origin && a.offset == b.offset;
}

static void run(struct path *path, const struct stack_effect *effect)
{
    const struct value fp = path->registers[STACK_FP];
    if (effect->sp_from_fp)
        path->sp = fp.origin == UNCHANGED ? (struct value){.origin = FROM_FP} : fp;
    if (effect->sp_lost || path->sp.is_loaded)
        path->sp = (struct value){.origin = UNKNOWN};
    path->sp = plus(path->sp, effect->sp_change);
    for (size_t i = 0; i < STACK_REGISTERS; i++) {
        const struct value place = plus(path->sp, effect->offsets[i]);
        /* Of several stores, the prologue's is the first. */
        if (effect->stores[i] && !path->stored_at[i].origin) {
            path->stored[i] = path->registers[i];
            path->stored_at[i] = place;
        }
        if (effect->loads[i] && is_same_address(place, path->stored_at[i])) {
            path->registers[i] = path->stored[i];
            path->stored_at[i].origin = UNCHANGED;
        } else if (effect->loads[i]) {
            path->registers[i] = (struct value){place.origin, true, place.offset};
        }
    }
    path->sp = plus(path->sp, effect->later_sp_change);
    if (effect->fp_from_sp)
        path->registers[STACK_FP] = plus(path->sp, effect->offsets[STACK_FP]);
}

static bool find_depth(struct value saved, struct value cfa, uint32_t *depth)
{
    *depth = saved.is_loaded ? (uint32_t)cfa.offset - (uint32_t)saved.offset : 0;
    return saved.origin == UNCHANGED || (saved.is_loaded && saved.origin == cfa.origin &&
                                         saved.offset + INT64_C(8) <= cfa.offset);
}

/* The path has come to where it may leave the function. */
static void conclude(struct search *search, const struct path *path, bool is_return)
{
    const struct value cfa = plus(path->sp, ARCH_PUSHED_BY_CALL);
    const struct value return_address = ARCH_PUSHED_BY_CALL
                                            ? (struct value){path->sp.origin, true, path->sp.offset}
                                            : path->registers[STACK_LINK];
    struct rule rule = {.kind = cfa.origin == FROM_SP ? RULE_FROM_SP : RULE_FROM_FP,
                        .cfa_offset = cfa.offset};
    if (!is_address(cfa) || cfa.offset < ARCH_PUSHED_BY_CALL ||
        !find_depth(return_address, cfa, &rule.return_depth) ||
        !find_depth(path->registers[STACK_FP], cfa, &rule.fp_depth))
        return;
    /* A function keeps the stack aligned for its calls. One that seems not to is really two: the
     * first ended with a call that does not return. */
    const bool is_aligned = path->sp_at_call.origin != cfa.origin ||
                            ((uint32_t)cfa.offset - (uint32_t)path->sp_at_call.offset) % 16 == 0;
    const bool has_unwound = cfa.origin == FROM_FP || cfa.offset > ARCH_PUSHED_BY_CALL;
    const enum inference found =
        is_aligned && (is_return || has_unwound) ? INFERRED_SURELY : INFERRED_PERHAPS;
    if (found > search->found) {
        search->found = found;
        *search->rule = rule;
    }
}

static bool visit(struct search *search, uintptr_t target)
{
    const size_t bit = (size_t)(target * 0x9e3779b97f4a7c15U >> 32) % VISITED_BITS;
    const bool is_new = !(search->visited[bit / 8] >> bit % 8 & 1);
    search->visited[bit / 8] |= (uint8_t)(1U << bit % 8);
    return is_new;
}

static void note_call(struct path *path)
{
    path->sp_at_call = path->sp;
    path->registers[STACK_LINK] = (struct value){.origin = UNKNOWN};
}

/* Moves past one instruction. False at the end of the path. */
static bool advance(struct search *search, struct path *path)
{
    uint8_t bytes[ARCH_LONGEST_INSTRUCTION];
    struct instruction instruction;
    const struct address_range code = search->tables->code;
    const size_t size = code.end - path->pc < sizeof bytes ? code.end - path->pc : sizeof bytes;
    if (!range_has(code, path->pc) || !code_read(search->tables, path->pc, bytes, size) ||
        !instruction_decode(bytes, size, path->pc, &instruction))
        return false;
    path->pc += instruction.length;
    if (instruction.kind == INSTRUCTION_PLAIN) {
        const struct stack_effect effect = arch_stack_effect(bytes, &instruction);
        run(path, &effect);
    } else if (instruction_is_call(&instruction)) {
        note_call(path);
    } else if (instruction.kind == INSTRUCTION_JUMP) {
        path->pc = instruction.target;
        return visit(search, path->pc);
    } else if (instruction.kind == INSTRUCTION_BRANCH) {
        if (search->pending_count < PENDING_PATHS && visit(search, instruction.target)) {
            search->pending[search->pending_count] = *path;
            search->pending[search->pending_count++].pc = instruction.target;
        }
    } else if (instruction.kind != INSTRUCTION_TRAP) {
        conclude(search, path, instruction.kind == INSTRUCTION_RETURN);
    }
    return instruction_falls_through(&instruction);
}

enum inference infer_rule(const struct unwind_tables *tables, uintptr_t pc, bool is_interrupted,
                          struct rule *rule)
{
    struct search search = {.tables = tables, .rule = rule};
    struct path path = {.pc = pc, .sp = {.origin = FROM_SP}};
    if (!is_interrupted)
        note_call(&path);
    for (unsigned count = 0; count < MOST_INSTRUCTIONS && search.found != INFERRED_SURELY;
         count++) {
        if (advance(&search, &path))
            continue;
        if (!search.pending_count)
            break;
        path = search.pending[--search.pending_count];
    }
    return search.found;
}
