#include "object/inflate.h"

#include "base/crc32.h"
#include "base/cursor.h"

#include <string.h>

enum {
    MAX_CODE_BITS = 15,
    QUICK_BITS = 10,
    END_OF_BLOCK = 256,
    LITERAL_CODES = 288,
    DISTANCE_CODES = 32,
    LENGTH_CODES = 19,
    BAD_SYMBOL = 0xffff,
};

enum block_type { BLOCK_STORED, BLOCK_FIXED, BLOCK_DYNAMIC };

/* Past the end it yields zeros, and `position` runs on to show it. */
struct bit_reader {
    struct bytes input;
    size_t position;
    uint64_t bits;
    unsigned count;
};

/* A canonical Huffman code. */
struct code {
    uint16_t quick[1 << QUICK_BITS]; /* By the next bits: symbol << 4 | length; 0 if longer. */
    uint16_t count_of_length[MAX_CODE_BITS + 1];
    uint16_t symbols[LITERAL_CODES]; /* By length, then value. */
};

struct output {
    uint8_t *start, *next, *end;
};

/* Leaves at least 56 bits: enough for a length and a distance with their extra bits. */
static inline void refill(struct bit_reader *in)
{
    uint64_t word = 0;
    if (in->position + sizeof word <= in->input.size)
        memcpy(&word, in->input.data + in->position, sizeof word);
    else if (in->position < in->input.size)
        memcpy(&word, in->input.data + in->position, in->input.size - in->position);
    in->bits |= word << in->count;
    in->position += (63 - in->count) / 8;
    in->count |= 56;
}

static inline unsigned take_bits(struct bit_reader *in, unsigned count)
{
    const unsigned value = (unsigned)in->bits & ((1U << count) - 1);
    in->bits >>= count;
    in->count -= count;
    return value;
}

static size_t bytes_consumed(const struct bit_reader *in)
{
    return in->position - in->count / 8;
}

/* The `size` bytes from the next byte boundary; NULL if the input is too short. */
static const uint8_t *take_bytes(struct bit_reader *in, size_t size)
{
    const size_t start = bytes_consumed(in);
    *in = (struct bit_reader){.input = in->input, .position = start + size};
    return in->position <= in->input.size ? in->input.data + start : NULL;
}

static unsigned reverse_bits(unsigned value, unsigned count)
{
    unsigned reversed = 0;
    for (; count; count--, value >>= 1)
        reversed = reversed << 1 | (value & 1);
    return reversed;
}

static bool build_code(struct code *code, const uint8_t *lengths, unsigned count)
{
    memset(code, 0, sizeof *code);
    for (unsigned symbol = 0; symbol < count; symbol++)
        code->count_of_length[lengths[symbol]]++;
    unsigned next_word[MAX_CODE_BITS + 1], next_slot[MAX_CODE_BITS + 1];
    for (unsigned length = 1, word = 0, slot = 0; length <= MAX_CODE_BITS; length++, word <<= 1) {
        next_word[length] = word;
        next_slot[length] = slot;
        word += code->count_of_length[length];
        slot += code->count_of_length[length];
        if (word > 1U << length)
            return false;
    }
    for (unsigned symbol = 0; symbol < count; symbol++) {
        const unsigned length = lengths[symbol];
        if (!length)
            continue;
        code->symbols[next_slot[length]++] = (uint16_t)symbol;
        if (length > QUICK_BITS)
            continue;
        const unsigned first = reverse_bits(next_word[length]++, length);
        for (unsigned i = first; i < COUNT_OF(code->quick); i += 1U << length)
            code->quick[i] = (uint16_t)(symbol << 4 | length);
    }
    return true;
}

static inline unsigned take_symbol(struct bit_reader *in, const struct code *code)
{
    const unsigned quick = code->quick[in->bits % COUNT_OF(code->quick)];
    if (quick) {
        take_bits(in, quick & 15);
        return quick >> 4;
    }
    /* `rank` is the word read so far less the first word of its length. */
    for (unsigned length = 1, rank = 0, slot = 0; length <= MAX_CODE_BITS; length++) {
        rank = rank << 1 | take_bits(in, 1);
        if (rank < code->count_of_length[length])
            return code->symbols[slot + rank];
        rank -= code->count_of_length[length];
        slot += code->count_of_length[length];
    }
    return BAD_SYMBOL;
}

/* Lengths and distances are coded like floating point: the symbol holds an exponent and the top
 * `precision` bits, and extra bits follow. */
static inline size_t take_magnitude(struct bit_reader *in, unsigned symbol, unsigned precision)
{
    const unsigned unit = 1U << precision;
    if (symbol < 2 * unit)
        return symbol;
    const unsigned extra = symbol / unit - 1;
    return ((unit + symbol % unit) << extra) + take_bits(in, extra);
}

static bool copy_match(struct output *out, size_t length, size_t distance)
{
    enum { CHUNK = 8 };
    const size_t room = (size_t)(out->end - out->next);
    if (distance > (size_t)(out->next - out->start) || length > room)
        return false;
    uint8_t *to = out->next;
    const uint8_t *from = to - distance;
    if (distance >= CHUNK && length + CHUNK <= room)
        for (size_t i = 0; i < length; i += CHUNK)
            memcpy(to + i, from + i, CHUNK);
    else
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
    out->next += length;
    return true;
}

static bool inflate_symbols(struct bit_reader *reader, struct output *output,
                            const struct code *literals, const struct code *distances)
{
    enum { LONGEST_SYMBOL = 285, SHORTEST_MATCH = 3, LONGEST_MATCH = 258, LAST_DISTANCE = 29 };
    /* Copies, so that they can live in registers although byte stores may alias anything. */
    struct bit_reader in = *reader;
    struct output out = *output;
    for (;;) {
        refill(&in);
        const unsigned symbol = take_symbol(&in, literals);
        if (symbol < END_OF_BLOCK && out.next < out.end) {
            *out.next++ = (uint8_t)symbol;
            continue;
        }
        if (symbol <= END_OF_BLOCK || symbol > LONGEST_SYMBOL) {
            *reader = in;
            *output = out;
            return symbol == END_OF_BLOCK;
        }
        const size_t length =
            symbol == LONGEST_SYMBOL
                ? LONGEST_MATCH
                : SHORTEST_MATCH + take_magnitude(&in, symbol - END_OF_BLOCK - 1, 2);
        const unsigned distance = take_symbol(&in, distances);
        if (distance > LAST_DISTANCE ||
            !copy_match(&out, length, 1 + take_magnitude(&in, distance, 1)))
            return false;
    }
}

static bool inflate_stored(struct bit_reader *in, struct output *out)
{
    const uint8_t *header = take_bytes(in, 4);
    if (!header || (header[0] ^ header[2]) != 0xff || (header[1] ^ header[3]) != 0xff)
        return false;
    const size_t size = header[0] | (size_t)header[1] << 8;
    const uint8_t *bytes = take_bytes(in, size);
    if (!bytes || size > (size_t)(out->end - out->next))
        return false;
    memcpy(out->next, bytes, size);
    out->next += size;
    return true;
}

static void build_fixed_codes(struct code *literals, struct code *distances)
{
    uint8_t lengths[LITERAL_CODES];
    memset(lengths, 8, sizeof lengths);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    build_code(literals, lengths, LITERAL_CODES);
    memset(lengths, 5, DISTANCE_CODES);
    build_code(distances, lengths, DISTANCE_CODES);
}

static bool read_code_lengths(struct bit_reader *in, const struct code *code, uint8_t *lengths,
                              unsigned count)
{
    enum { REPEAT_LAST = 16, FEW_ZEROS = 17, MANY_ZEROS = 18 };
    for (unsigned i = 0; i < count;) {
        refill(in);
        const unsigned symbol = take_symbol(in, code);
        if (symbol < REPEAT_LAST) {
            lengths[i++] = (uint8_t)symbol;
            continue;
        }
        const unsigned run = symbol == REPEAT_LAST ? 3 + take_bits(in, 2)
                             : symbol == FEW_ZEROS ? 3 + take_bits(in, 3)
                                                   : 11 + take_bits(in, 7);
        if (symbol > MANY_ZEROS || run > count - i || (symbol == REPEAT_LAST && !i))
            return false;
        memset(lengths + i, symbol == REPEAT_LAST ? lengths[i - 1] : 0, run);
        i += run;
    }
    return true;
}

static bool read_dynamic_codes(struct bit_reader *in, struct code *literals, struct code *distances)
{
    static const uint8_t order[LENGTH_CODES] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
    const unsigned literal_count = 257 + take_bits(in, 5);
    const unsigned distance_count = 1 + take_bits(in, 5);
    const unsigned length_count = 4 + take_bits(in, 4);
    uint8_t lengths[LITERAL_CODES + DISTANCE_CODES] = {0};
    for (unsigned i = 0; i < length_count; i++) {
        refill(in);
        lengths[order[i]] = (uint8_t)take_bits(in, 3);
    }
    struct code length_code;
    return build_code(&length_code, lengths, LENGTH_CODES) &&
           read_code_lengths(in, &length_code, lengths, literal_count + distance_count) &&
           build_code(literals, lengths, literal_count) &&
           build_code(distances, lengths + literal_count, distance_count);
}

static bool inflate_blocks(struct bit_reader *in, struct output *out)
{
    struct code fixed_literals, fixed_distances, literals, distances;
    build_fixed_codes(&fixed_literals, &fixed_distances);
    bool valid = true;
    for (bool last = false; valid && !last;) {
        refill(in);
        last = take_bits(in, 1);
        const unsigned type = take_bits(in, 2);
        if (type == BLOCK_STORED)
            valid = inflate_stored(in, out);
        else if (type == BLOCK_FIXED)
            valid = inflate_symbols(in, out, &fixed_literals, &fixed_distances);
        else
            valid = type == BLOCK_DYNAMIC && read_dynamic_codes(in, &literals, &distances) &&
                    inflate_symbols(in, out, &literals, &distances);
    }
    return valid;
}

static uint32_t adler32_of(const uint8_t *bytes, size_t size)
{
    enum { MODULUS = 65521, LONGEST_RUN = 5552 }; /* No sum overflows within a run. */
    uint32_t low = 1, high = 0;
    for (size_t i = 0; i < size; low %= MODULUS, high %= MODULUS)
        for (const size_t end = size - i < LONGEST_RUN ? size : i + LONGEST_RUN; i < end; i++) {
            low += bytes[i];
            high += low;
        }
    return high << 16 | low;
}

bool inflate_zlib(struct bytes stream, uint8_t *output, size_t size)
{
    enum { METHOD_DEFLATE = 8, FLAG_DICTIONARY = 0x20, HEADER_DIVISOR = 31 };
    struct bit_reader in = {.input = stream};
    const uint8_t *header = take_bytes(&in, 2);
    if (!header || (header[0] & 15) != METHOD_DEFLATE || header[1] & FLAG_DICTIONARY ||
        (header[0] << 8 | header[1]) % HEADER_DIVISOR)
        return false;
    struct output out = {output, output, output + size};
    if (!inflate_blocks(&in, &out) || out.next != out.end)
        return false;
    const uint32_t checksum = __builtin_bswap32(adler32_of(output, size));
    const uint8_t *trailer = take_bytes(&in, sizeof checksum);
    return trailer && memcmp(trailer, &checksum, sizeof checksum) == 0;
}

bool gzip_has_magic(struct bytes start)
{
    return start.size >= 3 && memcmp(start.data, "\x1f\x8b\x08", 3) == 0;
}

static void skip_gzip_header(struct cursor *in)
{
    enum { HAS_CHECKSUM = 2, HAS_EXTRA = 4, HAS_NAME = 8, HAS_COMMENT = 16 };
    cursor_take(in, 3);
    const uint64_t flags = cursor_uint(in, 1);
    cursor_take(in, 6); /* Time, level and system. */
    if (flags & HAS_EXTRA)
        cursor_take(in, cursor_uint(in, 2));
    for (uint64_t text = HAS_NAME; text <= HAS_COMMENT; text *= 2)
        while (flags & text && cursor_uint(in, 1))
            continue;
    cursor_take(in, flags & HAS_CHECKSUM ? 2 : 0);
}

struct bytes inflate_gzip(struct bytes stream)
{
    enum { TRAILER_SIZE = 8, BEST_RATIO = 1032 };
    struct cursor file = cursor_over(stream.data, stream.size);
    skip_gzip_header(&file);
    const size_t packed = cursor_left(&file) - TRAILER_SIZE;
    struct bit_reader in = {.input = {cursor_take(&file, packed), packed}};
    const uint64_t checksum = cursor_uint(&file, 4), size = cursor_uint(&file, 4);
    if (!in.input.data || size / BEST_RATIO > packed)
        return (struct bytes){0};
    uint8_t *bytes = allocate(size, 1);
    struct output out = {bytes, bytes, bytes + size};
    /* Bytes left over would be another member, which must not be dropped unseen. */
    if (inflate_blocks(&in, &out) && out.next == out.end && bytes_consumed(&in) == packed &&
        crc32_of(bytes, size) == checksum)
        return (struct bytes){bytes, size};
    free(bytes);
    return (struct bytes){0};
}
