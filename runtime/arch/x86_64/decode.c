/* decode.c: instruction_decode for x86-64. An instruction is
 *
 *     prefixes, [REX | VEX | EVEX | XOP], opcode, [ModRM, [SIB], [displacement]], [immediate]
 *
 * and the opcode says which of the later fields follow. APX is not known. */
#include "../instruction.h"

enum { LONGEST = 15 };

/* The fields that follow an opcode, as one letter of the tables below. */
enum form {
    NOTHING = '.',
    MODRM = 'm',
    MODRM_BYTE = 'B',
    MODRM_FULL = 'Z', /* "Full" is four bytes, or two after an operand-size prefix. */
    MODRM_TEST = 't', /* Only `test`, of this group, has an immediate. */
    MODRM_WORD = 'W',
    BYTE = 'b',
    WORD = 'w',
    FULL = 'z',
    WIDEST = 'v', /* Full, or eight bytes after REX.W. */
    ADDRESS = 'a',
    ENTER = 'e',
    SHORT_DISTANCE = 'j',
    LONG_DISTANCE = 'J',
    PREFIX = 'p',
    REX = 'r',
    ESCAPE = '^', /* The opcode is in another map. */
    UNKNOWN = '?',
};

static const char one_byte_forms[] = "mmmmbz??mmmmbz?^"  /* 00 */
                                     "mmmmbz??mmmmbz??"  /* 10 */
                                     "mmmmbzp?mmmmbzp?"  /* 20 */
                                     "mmmmbzp?mmmmbzp?"  /* 30 */
                                     "rrrrrrrrrrrrrrrr"  /* 40 */
                                     "................"  /* 50 */
                                     "??^mppppzZbB...."  /* 60 */
                                     "jjjjjjjjjjjjjjjj"  /* 70 */
                                     "BZ?Bmmmmmmmmmmm^"  /* 80 */
                                     "..........?....."  /* 90 */
                                     "aaaa....bz......"  /* a0 */
                                     "bbbbbbbbvvvvvvvv"  /* b0 */
                                     "BBw.^^BZe.w..b?."  /* c0 */
                                     "mmmm???.mmmmmmmm"  /* d0 */
                                     "jjjjbbbbJJ?j...."  /* e0 */
                                     "p.pp..tt......mm"; /* f0 */

/* After 0f. */
static const char two_byte_forms[] = "mmmm?.....?.?m.B"  /* 00 */
                                     "mmmmmmmmmmmmmmmm"  /* 10 */
                                     "????????mmmmmmmm"  /* 20 */
                                     "......?.^?^?????"  /* 30 */
                                     "mmmmmmmmmmmmmmmm"  /* 40 */
                                     "mmmmmmmmmmmmmmmm"  /* 50 */
                                     "mmmmmmmmmmmmmmmm"  /* 60 */
                                     "BBBBmmm.Wm??mmmm"  /* 70 */
                                     "JJJJJJJJJJJJJJJJ"  /* 80 */
                                     "mmmmmmmmmmmmmmmm"  /* 90 */
                                     "...mBmmm...mBmmm"  /* a0 */
                                     "mmmmmmmmmmBmmmmm"  /* b0 */
                                     "mmBmBBBm........"  /* c0 */
                                     "mmmmmmmmmmmmmmmm"  /* d0 */
                                     "mmmmmmmmmmmmmmmm"  /* e0 */
                                     "mmmmmmmmmmmmmmmm"; /* f0 */

enum { REX_B = 1, REX_W = 8 };
enum { TWO_BYTE = 0x100, OTHER_MAP = 0x200 }; /* Added to an opcode. */

struct decoder {
    const uint8_t *bytes; /* At least READ_AHEAD of them. */
    unsigned at, opcode, modrm, rex;
    bool operand_prefix, address_prefix, repeat_prefix;
};

/* The most that is looked at before a length is found to be too great. */
enum { READ_AHEAD = 2 * LONGEST + 2 };

static inline int64_t signed_at(const uint8_t *bytes, unsigned size)
{
    if (size == 1)
        return (int8_t)bytes[0];
    int32_t value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return value;
}

/* VEX, EVEX and XOP name their opcode's map by number, in a payload of `size` bytes. */
static enum form read_vector_opcode(struct decoder *in, unsigned size, unsigned map)
{
    const bool extends_base = size > 1 && !(in->bytes[in->at] & 0x20);
    in->rex = extends_base ? REX_B : 0;
    in->at += size;
    const unsigned opcode = in->bytes[in->at++];
    in->opcode = OTHER_MAP + opcode;
    switch (map) {
    case 1:
        if (opcode == 0x77) /* vzeroupper */
            return NOTHING;
        return (opcode >= 0x70 && opcode <= 0x73) || opcode == 0xc2 ||
                       (opcode >= 0xc4 && opcode <= 0xc6)
                   ? MODRM_BYTE
                   : MODRM;
    case 2:
    case 5:
    case 6:
    case 9:
        return MODRM;
    case 3:
    case 8:
        return MODRM_BYTE;
    case 10:
        return MODRM_FULL;
    default:
        return UNKNOWN;
    }
}

static enum form read_escaped_opcode(struct decoder *in)
{
    const unsigned next = in->bytes[in->at], map = next & 0x1f;
    switch (in->opcode) {
    case 0xc5:
        return read_vector_opcode(in, 1, 1);
    case 0xc4:
        return map <= 3 ? read_vector_opcode(in, 2, map) : UNKNOWN;
    case 0x62:
        return read_vector_opcode(in, 3, next & 7);
    case 0x8f:
        return map < 8 ? MODRM : read_vector_opcode(in, 2, map); /* pop, or XOP */
    default:
        in->at++;
        in->opcode = TWO_BYTE + next;
        if (two_byte_forms[next] != ESCAPE)
            return (enum form)two_byte_forms[next];
        in->opcode = OTHER_MAP + in->bytes[in->at++];
        return next == 0x38 ? MODRM : MODRM_BYTE;
    }
}

static inline enum form read_opcode(struct decoder *in)
{
    for (;;) {
        in->opcode = in->bytes[in->at++];
        const enum form form = (enum form)one_byte_forms[in->opcode];
        if (form != REX && form != PREFIX)
            return form == ESCAPE ? read_escaped_opcode(in) : form;
        if (in->rex || in->at == LONGEST)
            return UNKNOWN;
        in->rex = form == REX ? in->opcode : 0;
        in->operand_prefix |= in->opcode == 0x66;
        in->address_prefix |= in->opcode == 0x67;
        in->repeat_prefix |= in->opcode == 0xf3;
    }
}

static inline void read_operand(struct decoder *in, struct instruction *out)
{
    enum { BY_SIB = 4, STACK_POINTER = 4, NO_BASE = 5 };
    out->modrm_at = (uint8_t)in->at;
    in->modrm = in->bytes[in->at++];
    const unsigned mode = in->modrm >> 6;
    if (mode == 3)
        return;
    const bool has_sib = (in->modrm & 7) == BY_SIB;
    const unsigned base = (has_sib ? in->bytes[in->at++] : in->modrm) & 7;
    const unsigned size = mode == 1 ? 1 : mode == 2 || base == NO_BASE ? 4 : 0;
    if (mode == 0 && base == NO_BASE) {
        out->target = (uint64_t)signed_at(in->bytes + in->at, size);
        out->traits |= has_sib ? INSTRUCTION_CONSTANT : INSTRUCTION_RELATIVE;
        out->distance_at = has_sib ? 0 : (uint8_t)in->at;
    } else if (base == STACK_POINTER && size && !(in->rex & REX_B) &&
               in->bytes[in->at + size - 1] & 0x80) {
        out->traits |= INSTRUCTION_RED_ZONE;
    }
    in->at += size;
}

static inline unsigned operation_in_group(const struct decoder *in)
{
    return in->modrm >> 3 & 7;
}

/* Reads the operand, if there is one. Returns the size of the immediate; -1 if it is unknown. */
static inline int read_up_to_immediate(struct decoder *in, enum form form, struct instruction *out)
{
    const int full = in->operand_prefix && !(in->rex & REX_W) ? 2 : 4;
    if (form == MODRM || form == MODRM_BYTE || form == MODRM_FULL || form == MODRM_TEST ||
        form == MODRM_WORD)
        read_operand(in, out);
    switch (form) {
    case NOTHING:
    case MODRM:
        return 0;
    case MODRM_BYTE:
    case BYTE:
    case SHORT_DISTANCE:
        return 1;
    case MODRM_FULL:
    case FULL:
        return full;
    case LONG_DISTANCE: /* Intel and AMD disagree on what the prefix does here. */
        return full == 4 ? 4 : -1;
    case MODRM_TEST:
        return operation_in_group(in) > 1 ? 0 : in->opcode == 0xf6 ? 1 : full;
    case MODRM_WORD: /* extrq and insertq. Without a prefix it is for hypervisors. */
        return out->opcode_at > 1 + (in->rex != 0) ? 2 : -1;
    case WORD:
        return 2;
    case ENTER:
        return 3;
    case WIDEST:
        return in->rex & REX_W ? 8 : full;
    case ADDRESS:
        return in->address_prefix ? 4 : 8;
    default:
        return -1;
    }
}

static inline unsigned arithmetic_traits(unsigned operation)
{
    enum { ADC = 2, SBB = 3 };
    return operation == ADC || operation == SBB ? INSTRUCTION_READS_FLAGS : INSTRUCTION_SETS_FLAGS;
}

static inline unsigned flag_traits(const struct decoder *in)
{
    const unsigned row = in->opcode >> 4;
    if (in->opcode < 0x40)
        return arithmetic_traits(in->opcode >> 3);
    if (in->opcode >= 0x80 && in->opcode <= 0x83)
        return arithmetic_traits(operation_in_group(in));
    if (in->opcode == 0x84 || in->opcode == 0x85)
        return INSTRUCTION_SETS_FLAGS;
    /* jcc, cmovcc and setcc. */
    return row == 0x07 || row == 0x14 || row == 0x18 || row == 0x19 ? INSTRUCTION_READS_FLAGS : 0;
}

static inline void classify(const struct decoder *in, struct instruction *out)
{
    const unsigned operation = operation_in_group(in);
    switch (in->opcode) {
    case 0xe8:
        out->kind = INSTRUCTION_CALL;
        break;
    case 0xe9:
    case 0xeb:
        out->kind = INSTRUCTION_JUMP;
        break;
    case 0xe0: /* loop and jrcxz */
    case 0xe1:
    case 0xe2:
    case 0xe3:
    case TWO_BYTE + 0x05: /* syscall */
    case 0xcd:            /* int */
        out->traits |= INSTRUCTION_PINNED;
        break;
    case 0xc7: /* xbegin is among the moves. */
        if (in->modrm == 0xf8) {
            out->kind = INSTRUCTION_BRANCH;
            out->traits |= INSTRUCTION_PINNED;
        }
        break;
    case 0xc2:
    case 0xc3:
        out->kind = INSTRUCTION_RETURN;
        break;
    case 0xff:
        if (operation >= 2 && operation <= 5)
            out->kind = operation < 4 ? INSTRUCTION_INDIRECT_CALL : INSTRUCTION_INDIRECT_JUMP;
        if (operation == 3 || operation == 5) /* To another segment. */
            out->traits |= INSTRUCTION_PINNED;
        break;
    case 0xf4:            /* hlt */
    case TWO_BYTE + 0x0b: /* ud2 */
    case TWO_BYTE + 0xb9: /* ud1 */
        out->kind = INSTRUCTION_TRAP;
        out->traits |= INSTRUCTION_PINNED;
        break;
    case 0xcc:
        out->traits |= INSTRUCTION_FILLER | INSTRUCTION_PINNED;
        break;
    case 0x90: /* Otherwise xchg or pause. */
        out->traits |= in->rex & REX_B || in->repeat_prefix ? 0 : INSTRUCTION_FILLER;
        break;
    case TWO_BYTE + 0x1f:
        out->traits |= INSTRUCTION_FILLER;
        break;
    case TWO_BYTE + 0x1e:
        out->traits |= in->repeat_prefix && in->modrm == 0xfa ? INSTRUCTION_LANDING : 0;
        break;
    default:
        out->traits |= (uint8_t)flag_traits(in);
    }
}

static inline bool decode(const uint8_t *bytes, uint64_t address, struct instruction *out)
{
    struct decoder in = {.bytes = bytes};
    const enum form form = read_opcode(&in);
    const bool jumps = form == SHORT_DISTANCE || form == LONG_DISTANCE;
    *out = (struct instruction){.kind = jumps ? INSTRUCTION_BRANCH : INSTRUCTION_PLAIN,
                                .opcode_at = (uint8_t)(in.at - 1)};
    const int immediate = read_up_to_immediate(&in, form, out);
    if (immediate < 0 || in.at + (unsigned)immediate > LONGEST)
        return false;
    out->length = (uint8_t)(in.at + (unsigned)immediate);
    classify(&in, out);
    if (instruction_is_direct(out)) {
        out->distance_at = (uint8_t)in.at;
        out->target = (uint64_t)signed_at(bytes + in.at, (unsigned)immediate);
    } else if (immediate == 4 && !(out->traits & INSTRUCTION_RELATIVE)) {
        out->traits |= INSTRUCTION_CONSTANT;
        out->target = (uint64_t)signed_at(bytes + in.at, 4);
    }
    if (out->distance_at)
        out->target += address + out->length;
    /* A distance that wraps at 32 bits, or has only 16. */
    return !(out->traits & INSTRUCTION_RELATIVE && in.address_prefix) &&
           !(instruction_is_direct(out) && immediate == 2);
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
