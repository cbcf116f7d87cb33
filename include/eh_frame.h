/* eh_frame.h: the records of .eh_frame and the search table of .eh_frame_hdr, without libc.
 *
 * An FDE gives the bounds of one function, or of a part of one, and the instructions that say how
 * to find its caller (see eh_frame_rows.h). What FDEs have in common is in a CIE. The bytes may be
 * damaged: nothing is read outside the section. */
#pragma once
#include "cursor.h"

struct eh_section {
    const uint8_t *bytes;
    size_t size;      /* May reach past the section's end, which a zero length marks. */
    uint64_t address; /* Of the first byte, in the program. The bytes may be a copy. */
};

struct eh_cie {
    struct cursor instructions;
    uint64_t code_factor, data_factor; /* The second is signed. */
    uint8_t return_register, pointer_encoding, lsda_encoding;
    bool has_augmentation_data, is_signal_frame;
};

struct eh_fde {
    uint64_t start, end;
    size_t offset; /* In the section. */
    uint64_t lsda; /* The table of the landing pads at which exceptions may enter, or 0. */
    struct cursor instructions;
    struct eh_cie cie;
};

enum eh_encoding {
    EH_ABSOLUTE = 0x00,
    EH_ULEB128 = 0x01,
    EH_UDATA2 = 0x02,
    EH_UDATA4 = 0x03,
    EH_UDATA8 = 0x04,
    EH_SLEB128 = 0x09,
    EH_SDATA2 = 0x0a,
    EH_SDATA4 = 0x0b,
    EH_SDATA8 = 0x0c,
    EH_FORMAT_MASK = 0x0f,
    EH_PC_RELATIVE = 0x10,
    EH_DATA_RELATIVE = 0x30,
    EH_BASE_MASK = 0x70,
    EH_OMITTED = 0xff,
};

static inline struct cursor eh_cursor_at(const struct eh_section *section, uint64_t offset)
{
    struct cursor in = cursor_over(section->bytes, section->size);
    cursor_take(&in, offset);
    return in;
}

static inline uint64_t eh_read_number(struct cursor *in, uint8_t encoding)
{
    switch (encoding & EH_FORMAT_MASK) {
    case EH_ULEB128:
        return cursor_uleb128(in);
    case EH_SLEB128:
        return cursor_sleb128(in);
    case EH_UDATA2:
        return cursor_uint(in, 2);
    case EH_UDATA4:
        return cursor_uint(in, 4);
    case EH_SDATA2:
        return cursor_int(in, 2);
    case EH_SDATA4:
        return cursor_int(in, 4);
    case EH_ABSOLUTE:
    case EH_UDATA8:
    case EH_SDATA8:
        return cursor_uint(in, 8);
    default:
        in->overrun = true;
        return 0;
    }
}

/* `in` lies within the section. */
static inline uint64_t eh_read_pointer(const struct eh_section *section, struct cursor *in,
                                       uint8_t encoding)
{
    const uint8_t *field = in->next;
    const uint64_t number = eh_read_number(in, encoding);
    const unsigned base = encoding & EH_BASE_MASK;
    if (number == 0 || base == EH_ABSOLUTE)
        return number;
    if (base == EH_PC_RELATIVE)
        return section->address + (uint64_t)(field - section->bytes) + number;
    in->overrun |= base != EH_DATA_RELATIVE;
    return section->address + number;
}

/* The record at `in`, without its length. Empty at the end of the section. */
static inline struct cursor eh_take_record(struct cursor *in)
{
    const uint64_t length = cursor_uint(in, 4);
    return cursor_span(in, length == UINT32_MAX ? cursor_uint(in, 8) : length);
}

/* Each letter of a CIE's augmentation string says what its data holds next. */
static inline bool eh_read_augmentation(struct cursor letters, struct cursor data,
                                        struct eh_cie *cie)
{
    for (uint64_t letter; (letter = cursor_uint(&letters, 1));) {
        if (letter == 'R')
            cie->pointer_encoding = (uint8_t)cursor_uint(&data, 1);
        else if (letter == 'L')
            cie->lsda_encoding = (uint8_t)cursor_uint(&data, 1);
        else if (letter == 'P')
            eh_read_number(&data, (uint8_t)cursor_uint(&data, 1));
        else if (letter == 'S')
            cie->is_signal_frame = true;
        else if (letter != 'B' && letter != 'G') /* aarch64's second key, and tagged stacks. */
            return false;
    }
    return !data.overrun;
}

static inline bool eh_read_cie(const struct eh_section *frames, uint64_t offset, struct eh_cie *cie)
{
    struct cursor section = eh_cursor_at(frames, offset), in = eh_take_record(&section);
    const uint64_t id = cursor_uint(&in, 4), version = cursor_uint(&in, 1);
    struct cursor letters = in;
    while (cursor_uint(&in, 1))
        continue;
    if (id != 0 || (version != 1 && version != 3))
        return false;
    *cie = (struct eh_cie){.lsda_encoding = EH_OMITTED};
    cie->code_factor = cursor_uleb128(&in);
    cie->data_factor = cursor_sleb128(&in);
    cie->return_register = (uint8_t)(version == 1 ? cursor_uint(&in, 1) : cursor_uleb128(&in));
    const uint64_t first = cursor_uint(&letters, 1);
    cie->has_augmentation_data = first == 'z';
    if (first && (first != 'z' ||
                  !eh_read_augmentation(letters, cursor_span(&in, cursor_uleb128(&in)), cie)))
        return false;
    cie->instructions = in;
    return !in.overrun;
}

/* False unless a sound FDE is at that offset. */
static inline bool eh_read_fde(const struct eh_section *frames, uint64_t offset, struct eh_fde *fde)
{
    struct cursor section = eh_cursor_at(frames, offset), in = eh_take_record(&section);
    const uint8_t *field = in.next;
    const uint64_t back_to_cie = cursor_uint(&in, 4);
    if (!back_to_cie ||
        !eh_read_cie(frames, (uint64_t)(field - frames->bytes) - back_to_cie, &fde->cie))
        return false;
    fde->offset = (size_t)offset;
    fde->start = eh_read_pointer(frames, &in, fde->cie.pointer_encoding);
    fde->end = fde->start + eh_read_number(&in, fde->cie.pointer_encoding);
    struct cursor data = cursor_span(&in, fde->cie.has_augmentation_data ? cursor_uleb128(&in) : 0);
    const uint8_t encoding = fde->cie.lsda_encoding;
    fde->lsda = encoding == EH_OMITTED ? 0 : eh_read_pointer(frames, &data, encoding);
    fde->instructions = in;
    /* A linker leaves a start of zero for a function that it has dropped. */
    return !in.overrun && fde->start && fde->start < fde->end;
}

/* Visits every sound FDE, in the section's order, which is not that of addresses:
 *     for (size_t next = 0; eh_next_fde(frames, &next, &fde);) */
static inline bool eh_next_fde(const struct eh_section *frames, size_t *next, struct eh_fde *fde)
{
    for (;;) {
        const size_t offset = *next;
        struct cursor section = eh_cursor_at(frames, offset);
        const struct cursor record = eh_take_record(&section);
        if (!cursor_left(&record))
            return false;
        *next = (size_t)(section.next - frames->bytes);
        if (eh_read_fde(frames, offset, fde))
            return true;
    }
}

/* Both are relative to the index's `base`. */
struct eh_index_entry {
    int32_t start, fde;
};

/* A section's FDEs, sorted by their functions' starts. */
struct eh_index {
    const struct eh_index_entry *entries;
    size_t count;
    uint64_t base;
};

/* Reads .eh_frame_hdr. Returns the address of .eh_frame, or 0. The index may be empty. */
static inline uint64_t eh_read_header(const struct eh_section *header, struct eh_index *index)
{
    struct cursor in = eh_cursor_at(header, 0);
    const uint64_t version = cursor_uint(&in, 1);
    const uint8_t frames_encoding = (uint8_t)cursor_uint(&in, 1);
    const uint8_t count_encoding = (uint8_t)cursor_uint(&in, 1);
    const uint64_t table_encoding = cursor_uint(&in, 1);
    const uint64_t frames = eh_read_pointer(header, &in, frames_encoding);
    *index = (struct eh_index){.base = header->address};
    if (version != 1 || in.overrun)
        return 0;
    const uint64_t count = eh_read_number(&in, count_encoding);
    if (table_encoding == (EH_DATA_RELATIVE | EH_SDATA4) &&
        count <= cursor_left(&in) / sizeof *index->entries &&
        (uintptr_t)in.next % _Alignof(struct eh_index_entry) == 0) {
        index->entries = (const struct eh_index_entry *)in.next;
        index->count = (size_t)count;
    }
    return frames;
}

/* The FDE of the function that holds the address. */
static inline bool eh_find_fde(const struct eh_section *frames, const struct eh_index *index,
                               uint64_t address, struct eh_fde *fde)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (index->entries[middle].start <= (int64_t)(address - index->base))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return false;
    const uint64_t at = index->base + (uint64_t)(int64_t)index->entries[low - 1].fde;
    return eh_read_fde(frames, at - frames->address, fde) && fde->start <= address &&
           address < fde->end;
}
