/* decode.c: instruction_decode for x86-64. An instruction is
 *
 *     prefixes, [REX | VEX | EVEX | XOP], opcode, [ModRM, [SIB], [displacement]], [immediate]
 *
 * and the opcode says which of the later fields follow. APX is not known. */
#include "quick_decode.h"

enum { LONGEST = 15 };

/* The most that is looked at before a length is found to be too great. */
enum { READ_AHEAD = 2 * LONGEST + 2 };

/* What follows an opcode, and what it does. */
struct form {
    uint8_t has_modrm;
    uint8_t immediate[4]; /* Its size: plain, with a 66 prefix, with REX.W, with both. */
    uint8_t kind, traits;
    uint8_t is_special; /* There is more to it: see `refine`. */
};

enum { INVALID = 2 * LONGEST }; /* As a size. */

/* clang-format off */
#define NONE .immediate = {0, 0, 0, 0}
#define BYTE .immediate = {1, 1, 1, 1}
#define WORD .immediate = {2, 2, 2, 2}
#define FULL .immediate = {4, 2, 4, 4}
#define DISTANCE .immediate = {4, INVALID, 4, 4} /* Intel and AMD disagree on what the prefix does here. */
#define UNKNOWN .immediate = {INVALID, INVALID, INVALID, INVALID}

static const struct form forms[128] = {
    ['.'] = {0, NONE},
    ['b'] = {0, BYTE},
    ['z'] = {0, FULL},
    ['v'] = {0, .immediate = {4, 2, 8, 8}},
    ['w'] = {0, WORD},
    ['e'] = {0, .immediate = {3, 3, 3, 3}},
    ['m'] = {1, NONE},
    ['B'] = {1, BYTE},
    ['Z'] = {1, FULL},
    ['n'] = {1, NONE, INSTRUCTION_PLAIN, INSTRUCTION_FILLER},
    ['c'] = {0, DISTANCE, INSTRUCTION_CALL},
    ['j'] = {0, BYTE, INSTRUCTION_JUMP},
    ['J'] = {0, DISTANCE, INSTRUCTION_JUMP},
    ['k'] = {0, BYTE, INSTRUCTION_BRANCH},
    ['K'] = {0, DISTANCE, INSTRUCTION_BRANCH},
    ['l'] = {0, BYTE, INSTRUCTION_BRANCH, INSTRUCTION_PINNED}, /* loop, jrcxz */
    ['r'] = {0, NONE, INSTRUCTION_RETURN},
    ['R'] = {0, WORD, INSTRUCTION_RETURN},
    ['t'] = {0, NONE, INSTRUCTION_TRAP, INSTRUCTION_PINNED},
    ['T'] = {1, NONE, INSTRUCTION_TRAP, INSTRUCTION_PINNED},
    ['s'] = {0, NONE, INSTRUCTION_PLAIN, INSTRUCTION_PINNED}, /* syscall */
    ['i'] = {0, BYTE, INSTRUCTION_PLAIN, INSTRUCTION_PINNED}, /* int */
    ['3'] = {0, NONE, INSTRUCTION_PLAIN, INSTRUCTION_PINNED | INSTRUCTION_FILLER}, /* int3 */
    ['*'] = {0, NONE, .is_special = true},
    ['+'] = {1, NONE, .is_special = true},
    ['p'] = {0, UNKNOWN}, /* A prefix; after REX it would cancel that. */
    ['?'] = {0, UNKNOWN},
};

/* Each opcode's form. */
static const char letters[] =
    "mmmmbz??mmmmbz??" /* 00 */
    "mmmmbz??mmmmbz??" /* 10 */
    "mmmmbzp?mmmmbzp?" /* 20 */
    "mmmmbzp?mmmmbzp?" /* 30 */
    "????????????????" /* 40: REX */
    "................" /* 50 */
    "??*mppppzZbB...." /* 60 */
    "kkkkkkkkkkkkkkkk" /* 70 */
    "BZ?Bmmmmmmmmmmm*" /* 80 */
    "*.........?....." /* 90 */
    "****....bz......" /* a0 */
    "bbbbbbbbvvvvvvvv" /* b0 */
    "BBRr**BZe.w.3i?." /* c0 */
    "mmmm???.mmmmmmmm" /* d0 */
    "llllbbbbcJ?j...." /* e0 */
    "p.ppt.++......m+" /* f0 */

    "mmmm?s....?t?m.B" /* 0f 00 */
    "mmmmmmmmmmmmmm+n" /* 0f 10 */
    "????????mmmmmmmm" /* 0f 20 */
    "......?.*?*?????" /* 0f 30 */
    "mmmmmmmmmmmmmmmm" /* 0f 40 */
    "mmmmmmmmmmmmmmmm" /* 0f 50 */
    "mmmmmmmmmmmmmmmm" /* 0f 60 */
    "BBBBmmm.+m??mmmm" /* 0f 70 */
    "KKKKKKKKKKKKKKKK" /* 0f 80 */
    "mmmmmmmmmmmmmmmm" /* 0f 90 */
    "...mBmmm...mBmmm" /* 0f a0 */
    "mmmmmmmmmTBmmmmm" /* 0f b0 */
    "mmBmBBBm........" /* 0f c0 */
    "mmmmmmmmmmmmmmmm" /* 0f d0 */
    "mmmmmmmmmmmmmmmm" /* 0f e0 */
    "mmmmmmmmmmmmmmmm"; /* 0f f0 */
/* clang-format on */

enum { REX_B = 1, REX_W = 8 };
enum { TWO_BYTE = 0x100 }; /* Added to an opcode that follows 0f. */
enum prefix { OPERAND_SIZE = 1, ADDRESS_SIZE = 2, REPEAT = 4, REPEAT_UNLESS_ZERO = 8 };

/* An instruction as far as the end of its opcode. */
struct opening {
    unsigned size, rex;
    struct form form;
};

static unsigned prefix_bit(unsigned byte)
{
    return byte == 0x66   ? OPERAND_SIZE
           : byte == 0x67 ? ADDRESS_SIZE
           : byte == 0xf3 ? REPEAT
           : byte == 0xf2 ? REPEAT_UNLESS_ZERO
                          : 0;
}

/* VEX, EVEX and XOP name their opcode's map by number, in a payload of `size` bytes. */
static struct opening open_vector(const uint8_t *bytes, unsigned at, unsigned size, unsigned map)
{
    static const char letter_of_map[] = "?mmB?mm?BmZ";
    const unsigned opcode = bytes[at + size];
    char letter = map < sizeof letter_of_map - 1 ? letter_of_map[map] : '?';
    /* The first map is that of 0f, whose immediates it keeps. */
    if (map == 1 && (opcode == 0x77 || (opcode >= 0x70 && letters[TWO_BYTE + opcode] == 'B')))
        letter = letters[TWO_BYTE + opcode];
    const bool extends_base = size > 1 && !(bytes[at] & 0x20);
    return (struct opening){at + size + 1, extends_base ? REX_B : 0, forms[(int)letter]};
}

/* Four of the operations of opcode ff are indirect calls and jumps. */
static struct form mark_indirect(struct form form, unsigned operation)
{
    if (operation >= 2 && operation <= 5)
        form.kind = operation < 4 ? INSTRUCTION_INDIRECT_CALL : INSTRUCTION_INDIRECT_JUMP;
    form.traits = operation == 3 || operation == 5 ? INSTRUCTION_PINNED : 0; /* Far. */
    return form;
}

/* For an opcode whose meaning depends on its prefixes, or on the byte after it. */
static struct opening refine(const uint8_t *bytes, struct opening in, unsigned opcode,
                             unsigned prefixes)
{
    const unsigned next = bytes[in.size], operation = next >> 3 & 7, map = next & 0x1f;
    switch (opcode) {
    case 0xc5:
        return open_vector(bytes, in.size, 1, 1);
    case 0xc4:
        return open_vector(bytes, in.size, 2, map <= 3 ? map : 0);
    case 0x62:
        return open_vector(bytes, in.size, 3, next & 7);
    case 0x8f: /* pop, or XOP */
        return map < 8 ? (struct opening){in.size, in.rex, forms['m']}
                       : open_vector(bytes, in.size, 2, map);
    case TWO_BYTE + 0x38:
    case TWO_BYTE + 0x3a:
        return (struct opening){in.size + 1, in.rex, forms[opcode & 2 ? 'B' : 'm']};
    case 0x90: /* Otherwise xchg or pause. */
        in.form.traits = in.rex & REX_B || prefixes & REPEAT ? 0 : INSTRUCTION_FILLER;
        break;
    case 0xc7: /* xbegin is among the moves. */
        if (next == 0xf8)
            in.form = (struct form){1, DISTANCE, INSTRUCTION_BRANCH, INSTRUCTION_PINNED, false};
        break;
    case 0xf6:
    case 0xf7: /* Of this group only `test` has an immediate. */
        in.form = forms[operation > 1 ? 'm' : opcode == 0xf6 ? 'B' : 'Z'];
        break;
    case 0xff:
        in.form = mark_indirect(in.form, operation);
        break;
    case TWO_BYTE + 0x1e:
        in.form.traits = prefixes & REPEAT && next == 0xfa ? INSTRUCTION_LANDING : 0;
        break;
    case TWO_BYTE + 0x78: /* extrq and insertq. Without a prefix it is for hypervisors. */
        in.form = prefixes ? (struct form){.has_modrm = 1, WORD} : forms['?'];
        break;
    default: /* A move to or from a 64-bit address. */
        for (unsigned i = 0; i < sizeof in.form.immediate; i++)
            in.form.immediate[i] = prefixes & ADDRESS_SIZE ? 4 : 8;
    }
    return in;
}

static uint64_t signed_at(const uint8_t *bytes, unsigned size)
{
    int32_t value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return (uint64_t)(size == 1 ? (int8_t)bytes[0] : value);
}

/* Reads from the ModRM byte at `at` to the immediate, and returns where that is. */
static unsigned read_operand(const uint8_t *bytes, unsigned at, unsigned rex,
                             struct instruction *out)
{
    enum { BY_SIB = 4, STACK_POINTER = 4, NO_BASE = 5, IN_REGISTER = 3 };
    out->modrm_at = (uint8_t)at;
    const unsigned modrm = bytes[at++], mode = modrm >> 6;
    if (mode == IN_REGISTER)
        return at;
    const bool has_sib = (modrm & 7) == BY_SIB;
    const unsigned base = (has_sib ? bytes[at++] : modrm) & 7;
    const unsigned size = mode == 1 ? 1 : mode == 2 || base == NO_BASE ? 4 : 0;
    if (mode == 0 && base == NO_BASE) {
        out->target = signed_at(bytes + at, size);
        out->traits |= has_sib ? INSTRUCTION_CONSTANT : INSTRUCTION_RELATIVE;
        out->distance_at = has_sib ? 0 : (uint8_t)at;
    } else if (base == STACK_POINTER && size && !(rex & REX_B) && bytes[at + size - 1] & 0x80) {
        out->traits |= INSTRUCTION_RED_ZONE;
    }
    return at + size;
}

static bool decode(const uint8_t *bytes, uint64_t address, struct instruction *out)
{
    unsigned at = 0, prefixes = 0;
    for (; letters[bytes[at]] == 'p' && at < LONGEST; at++)
        prefixes |= prefix_bit(bytes[at]);
    const unsigned rex = bytes[at] >> 4 == 4 ? bytes[at++] : 0;
    const bool is_escaped = bytes[at] == 0x0f;
    const unsigned opcode = is_escaped ? TWO_BYTE + bytes[at + 1] : bytes[at];
    struct opening in = {at + is_escaped + 1, rex, forms[(int)letters[opcode]]};
    if (in.form.is_special || opcode == 0xc7)
        in = refine(bytes, in, opcode, prefixes);

    *out = (struct instruction){
        .kind = in.form.kind, .traits = in.form.traits, .opcode_at = (uint8_t)(in.size - 1)};
    at = in.form.has_modrm ? read_operand(bytes, in.size, in.rex, out) : in.size;
    const unsigned immediate =
        in.form.immediate[(prefixes & OPERAND_SIZE) + (in.rex & REX_W ? 2 : 0)];
    if (at + immediate > LONGEST)
        return false;
    out->length = (uint8_t)(at + immediate);
    if (instruction_is_direct(out)) {
        out->distance_at = (uint8_t)at;
        out->target = signed_at(bytes + at, immediate);
    } else if (immediate == 4 && !(out->traits & (INSTRUCTION_RELATIVE | INSTRUCTION_CONSTANT))) {
        out->traits |= INSTRUCTION_CONSTANT;
        out->target = signed_at(bytes + at, immediate);
    }
    if (out->distance_at)
        out->target += address + out->length;
    /* Such a distance would wrap at 32 bits. */
    return !(out->traits & INSTRUCTION_RELATIVE && prefixes & ADDRESS_SIZE);
}

bool instruction_decode(const uint8_t *bytes, size_t size, uint64_t address,
                        struct instruction *instruction)
{
    /* With bytes to spare, no read needs a check of its own. */
    uint8_t padded[READ_AHEAD];
    if (size < READ_AHEAD) {
        for (size_t i = 0; i < READ_AHEAD; i++)
            padded[i] = i < size ? bytes[i] : 0;
        bytes = padded;
    }
    return decode(bytes, address, instruction) && instruction->length <= size;
}

enum flags_use instruction_flags_use(const uint8_t *bytes, const struct instruction *instruction)
{
    enum { ADC = 2, SBB = 3 };
    const unsigned opcode = bytes[instruction->opcode_at], row = opcode >> 4;
    const unsigned before = instruction->opcode_at ? bytes[instruction->opcode_at - 1] : 0;
    if (instruction->kind == INSTRUCTION_BRANCH || (before == 0x0f && (row == 4 || row == 9)))
        return FLAGS_READ; /* jcc, cmovcc and setcc */
    if (instruction->opcode_at > (before >> 4 == 4) || (opcode >= 0x40 && opcode - 0x80 > 5))
        return FLAGS_UNKNOWN;
    const unsigned operation = opcode < 0x40   ? opcode >> 3
                               : opcode < 0x84 ? bytes[instruction->modrm_at] >> 3 & 7
                                               : 0; /* test */
    return operation == ADC || operation == SBB ? FLAGS_READ : FLAGS_SET;
}

/* -1 if it has none. */
static int quick_shape_of(const uint8_t *bytes, const struct instruction *instruction)
{
    const unsigned traits = instruction->traits & ~(unsigned)INSTRUCTION_RED_ZONE;
    const bool is_short = instruction->length - instruction->distance_at == 1;
    const bool may_lack_base = instruction->modrm_at && (bytes[instruction->modrm_at] & 0xc7) == 4;
    if (may_lack_base)
        return instruction->kind == INSTRUCTION_PLAIN && !traits ? QUICK_PLAIN_IF_BASED : -1;
    if (instruction->kind == INSTRUCTION_PLAIN && traits == INSTRUCTION_RELATIVE)
        return instruction->length - instruction->distance_at == 4 ? QUICK_RELATIVE : -1;
    if (instruction->kind == INSTRUCTION_PLAIN && traits == INSTRUCTION_CONSTANT)
        return QUICK_CONSTANT;
    if (traits) /* REX would change the one-byte nop. */
        return traits == INSTRUCTION_FILLER && instruction->modrm_at ? QUICK_FILLER : -1;
    const int shapes[] = {
        [INSTRUCTION_PLAIN] = QUICK_PLAIN,
        [INSTRUCTION_CALL] = QUICK_CALL,
        [INSTRUCTION_JUMP] = is_short ? QUICK_SHORT_JUMP : QUICK_JUMP,
        [INSTRUCTION_BRANCH] = is_short ? QUICK_SHORT_BRANCH : QUICK_BRANCH,
        [INSTRUCTION_INDIRECT_CALL] = QUICK_INDIRECT_CALL,
        [INSTRUCTION_INDIRECT_JUMP] = -1,
        [INSTRUCTION_RETURN] = QUICK_RETURN,
        [INSTRUCTION_TRAP] = -1,
    };
    return shapes[instruction->kind];
}

void quick_learn(struct quick_tables *tables, const uint8_t *bytes,
                 const struct instruction *instruction)
{
    const unsigned has_rex = bytes[0] >> 4 == 4, lead_size = instruction->opcode_at - has_rex;
    const uint8_t *start = bytes + has_rex, *key = start + lead_size;
    enum quick_lead lead = QUICK_LEADS;
    if (lead_size == 0 || (lead_size == 1 && start[0] == 0x0f))
        lead = lead_size ? QUICK_0F : QUICK_NOTHING;
    else if (lead_size == 2 && start[1] == 0x0f && !has_rex &&
             prefix_bit(start[0]) & ~(unsigned)ADDRESS_SIZE)
        lead = start[0] == 0x66 ? QUICK_66_0F : start[0] == 0xf2 ? QUICK_F2_0F : QUICK_F3_0F;
    const int shape = quick_shape_of(bytes, instruction);
    const bool depends_on_rex =
        lead == QUICK_NOTHING && has_rex && (key[0] == 0x90 || key[0] >> 3 == 0xb8 >> 3);
    if (lead == QUICK_LEADS || shape < 0 || depends_on_rex)
        return;
    if (lead != QUICK_NOTHING)
        tables->entries[QUICK_NOTHING][quick_key(start)] = (uint8_t)(QUICK_LEAD + lead);
    tables->entries[lead][quick_key(key)] =
        (uint8_t)((unsigned)shape + instruction->length - has_rex);
}
