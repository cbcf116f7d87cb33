#include "object/dwarf/values.h"

#include "object/dwarf/constants.h"

#include <string.h>

uint64_t read_long_leb128(struct cursor *in, bool is_signed)
{
    enum { LONGEST_BITS = 7 * 16 }; /* Some assemblers pad. */
    uint64_t value = 0;
    for (unsigned shift = 0; shift < LONGEST_BITS; shift += 7) {
        const uint64_t byte = cursor_uint(in, 1);
        if (shift < 64)
            value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte & 0x40 && shift < 57 ? value | UINT64_MAX << (shift + 7)
                                                          : value;
    }
    in->overrun = true;
    return 0;
}

const char *read_string(struct cursor *in)
{
    const size_t left = cursor_left(in);
    const uint8_t *text = cursor_take(in, left ? strnlen((const char *)in->next, left) + 1 : 1);
    return text ? (const char *)text : "";
}

struct cursor read_span(struct cursor *in, uint64_t size)
{
    const uint8_t *bytes = cursor_take(in, size);
    return bytes ? cursor_over(bytes, size) : (struct cursor){.overrun = true};
}

struct cursor read_unit_span(struct cursor *in, struct encoding *encoding)
{
    const uint64_t length = cursor_uint(in, 4);
    encoding->offset_size = length == UINT32_MAX ? 8 : 4;
    return read_span(in, length == UINT32_MAX ? cursor_uint(in, 8) : length);
}

/* A form's size is 1 to 16 bytes, or one of these. */
enum { SIZE_UNKNOWN = 0, SIZE_ULEB = 17, SIZE_SLEB, SIZE_OFFSET, SIZE_ADDRESS };

struct form_layout {
    uint8_t size, kind;
    bool is_block; /* The number is the length of what follows. */
};

static const struct form_layout layouts[] = {
    [DW_FORM_addr] = {SIZE_ADDRESS, VALUE_ADDRESS, false},
    [DW_FORM_addrx] = {SIZE_ULEB, VALUE_ADDRESS_INDEX, false},
    [DW_FORM_addrx1] = {1, VALUE_ADDRESS_INDEX, false},
    [DW_FORM_addrx2] = {2, VALUE_ADDRESS_INDEX, false},
    [DW_FORM_addrx3] = {3, VALUE_ADDRESS_INDEX, false},
    [DW_FORM_addrx4] = {4, VALUE_ADDRESS_INDEX, false},
    [DW_FORM_block] = {SIZE_ULEB, VALUE_ABSENT, true},
    [DW_FORM_block1] = {1, VALUE_ABSENT, true},
    [DW_FORM_block2] = {2, VALUE_ABSENT, true},
    [DW_FORM_block4] = {4, VALUE_ABSENT, true},
    [DW_FORM_exprloc] = {SIZE_ULEB, VALUE_ABSENT, true},
    [DW_FORM_data1] = {1, VALUE_NUMBER, false},
    [DW_FORM_data2] = {2, VALUE_NUMBER, false},
    [DW_FORM_data4] = {4, VALUE_NUMBER, false},
    [DW_FORM_data8] = {8, VALUE_NUMBER, false},
    [DW_FORM_data16] = {16, VALUE_ABSENT, false},
    [DW_FORM_sdata] = {SIZE_SLEB, VALUE_NUMBER, false},
    [DW_FORM_udata] = {SIZE_ULEB, VALUE_NUMBER, false},
    [DW_FORM_flag] = {1, VALUE_NUMBER, false},
    [DW_FORM_sec_offset] = {SIZE_OFFSET, VALUE_NUMBER, false},
    [DW_FORM_loclistx] = {SIZE_ULEB, VALUE_ABSENT, false},
    [DW_FORM_rnglistx] = {SIZE_ULEB, VALUE_RANGES_INDEX, false},
    [DW_FORM_ref1] = {1, VALUE_UNIT_REFERENCE, false},
    [DW_FORM_ref2] = {2, VALUE_UNIT_REFERENCE, false},
    [DW_FORM_ref4] = {4, VALUE_UNIT_REFERENCE, false},
    [DW_FORM_ref8] = {8, VALUE_UNIT_REFERENCE, false},
    [DW_FORM_ref_udata] = {SIZE_ULEB, VALUE_UNIT_REFERENCE, false},
    [DW_FORM_ref_addr] = {SIZE_OFFSET, VALUE_FILE_REFERENCE, false},
    [DW_FORM_ref_sig8] = {8, VALUE_ABSENT, false},
    [DW_FORM_ref_sup4] = {4, VALUE_SUPPLEMENT_REFERENCE, false},
    [DW_FORM_ref_sup8] = {8, VALUE_SUPPLEMENT_REFERENCE, false},
    [DW_FORM_strp] = {SIZE_OFFSET, VALUE_STRING_OFFSET, false},
    [DW_FORM_line_strp] = {SIZE_OFFSET, VALUE_LINE_STRING_OFFSET, false},
    [DW_FORM_strp_sup] = {SIZE_OFFSET, VALUE_SUPPLEMENT_STRING_OFFSET, false},
    [DW_FORM_strx] = {SIZE_ULEB, VALUE_STRING_INDEX, false},
    [DW_FORM_strx1] = {1, VALUE_STRING_INDEX, false},
    [DW_FORM_strx2] = {2, VALUE_STRING_INDEX, false},
    [DW_FORM_strx3] = {3, VALUE_STRING_INDEX, false},
    [DW_FORM_strx4] = {4, VALUE_STRING_INDEX, false},
};

static struct form_layout layout_of(uint64_t form, struct encoding encoding)
{
    if (form == DW_FORM_ref_addr && encoding.version == 2)
        return (struct form_layout){SIZE_ADDRESS, VALUE_FILE_REFERENCE, false};
    if (form < sizeof layouts / sizeof *layouts)
        return layouts[form];
    switch (form) {
    case DW_FORM_GNU_addr_index:
        return layouts[DW_FORM_addrx];
    case DW_FORM_GNU_str_index:
        return layouts[DW_FORM_strx];
    case DW_FORM_GNU_strp_alt:
        return layouts[DW_FORM_strp_sup];
    case DW_FORM_GNU_ref_alt:
        return (struct form_layout){SIZE_OFFSET, VALUE_SUPPLEMENT_REFERENCE, false};
    default:
        return (struct form_layout){0};
    }
}

static uint64_t read_number(struct cursor *in, uint8_t size, struct encoding encoding)
{
    switch (size) {
    case SIZE_UNKNOWN:
        in->overrun = true;
        return 0;
    case SIZE_ULEB:
        return read_uleb128(in);
    case SIZE_SLEB:
        return read_sleb128(in);
    case SIZE_OFFSET:
        return cursor_uint(in, encoding.offset_size);
    case SIZE_ADDRESS:
        return cursor_uint(in, encoding.address_size);
    default:
        return cursor_uint(in, size);
    }
}

struct value read_value(struct cursor *in, uint64_t form, struct encoding encoding)
{
    if (form == DW_FORM_indirect)
        form = read_uleb128(in);
    if (form == DW_FORM_string)
        return (struct value){VALUE_STRING, .string = read_string(in)};
    if (form == DW_FORM_flag_present)
        return (struct value){VALUE_NUMBER, .number = 1};
    const struct form_layout layout = layout_of(form, encoding);
    const uint64_t number = read_number(in, layout.size, encoding);
    if (layout.is_block)
        cursor_take(in, number);
    return (struct value){(enum value_kind)layout.kind, .number = number};
}
