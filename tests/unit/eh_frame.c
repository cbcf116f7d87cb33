/* The readers of .eh_frame and .eh_frame_hdr, on tables written out by hand. */
#include "eh_frame_rows.h"
#include "support/unit.h"

enum { FRAMES_AT = 0x2000, HEADER_AT = 0x1f00, RBP = 6, RSP = 7 };

/* clang-format off */
static const uint8_t frames_bytes[] = {
    /* 0: a CIE, "zLR", factors 1 and -8, return address in 16; CFA = rsp + 8, saved at CFA - 8. */
    20, 0, 0, 0,  0, 0, 0, 0,  1, 'z', 'L', 'R', 0,  1, 0x78, 16,  2, 0x03, 0x1b,  0x0c, 7, 8, 0x90, 1,
    /* 24: an FDE for 0x1100 to 0x1140, with an LSDA. */
    32, 0, 0, 0,  28, 0, 0, 0,  0xe0, 0xf0, 0xff, 0xff,  0x40, 0, 0, 0,  4, 1, 0, 0, 0,
    0x41, 0x0e, 16, 0x86, 2,    /* 0x1101: CFA = rsp + 16, rbp at CFA - 16 */
    0x43, 0x0d, 6,              /* 0x1104: CFA = rbp + 16 */
    0x50, 0x0a, 0x0c, 7, 8,     /* 0x1114: remember; CFA = rsp + 8 */
    0x41, 0x0b,                 /* 0x1115: restore */
    /* 60: one for 0x1000 to 0x1010, without; its CFA is an expression. */
    24, 0, 0, 0,  64, 0, 0, 0,  0xbc, 0xef, 0xff, 0xff,  0x10, 0, 0, 0,  4, 0, 0, 0, 0,
    0x0f, 2, 0x77, 8,  0x41, 0x07, 16,
    0, 0, 0, 0,
};

static _Alignas(4) const uint8_t header_bytes[] = {
    1, 0x1b, 0x03, 0x3b,  0xfc, 0, 0, 0,  2, 0, 0, 0,
    0x00, 0xf1, 0xff, 0xff,  0x3c, 1, 0, 0,
    0x00, 0xf2, 0xff, 0xff,  0x18, 1, 0, 0,
};
/* clang-format on */

static const struct eh_section frames = {frames_bytes, sizeof frames_bytes, FRAMES_AT};

static size_t count_fdes(size_t size)
{
    const struct eh_section part = {frames_bytes, size, FRAMES_AT};
    struct eh_fde fde;
    size_t count = 0;
    for (size_t next = 0; eh_next_fde(&part, &next, &fde);)
        count++;
    return count;
}

static void test_records(void)
{
    struct eh_fde fde = {0};
    size_t next = 0;
    CHECK(eh_next_fde(&frames, &next, &fde) && fde.start == 0x1100 && fde.end == 0x1140);
    CHECK(fde.lsda && fde.offset == 24);
    CHECK(eh_next_fde(&frames, &next, &fde) && fde.start == 0x1000 && !fde.lsda);
    for (size_t size = 0; size <= sizeof frames_bytes; size++)
        CHECK_EQUAL(count_fdes(size), (size >= 60) + (size >= 88));
}

/* 0 if there is no function at the address. */
static uint64_t function_at(const struct eh_index *index, uint64_t address)
{
    struct eh_fde fde;
    return eh_find_fde(&frames, index, address, &fde) ? fde.start : 0;
}

static void test_search(void)
{
    struct eh_section header = {header_bytes, sizeof header_bytes, HEADER_AT};
    struct eh_index index;
    CHECK_EQUAL(eh_read_header(&header, &index), FRAMES_AT);
    const uint64_t expected[][2] = {{0xfff, 0},  {0x1000, 0x1000}, {0x100f, 0x1000},
                                    {0x1010, 0}, {0x1100, 0x1100}, {0x113f, 0x1100},
                                    {0x1140, 0}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        CHECK_EQUAL(function_at(&index, expected[i][0]), expected[i][1]);
    header.size--;
    CHECK(eh_read_header(&header, &index) == FRAMES_AT && index.count == 0);
}

static struct eh_row row_of(size_t fde_offset, uint64_t address)
{
    static const uint8_t followed[EH_FOLLOWED] = {RBP, RSP, 3};
    struct eh_fde fde;
    struct eh_row row = {0};
    CHECK(eh_read_fde(&frames, fde_offset, &fde) &&
          eh_row_at(&frames, &fde, address, followed, &row));
    return row;
}

static void test_rows(void)
{
    const int expected[][4] = {{0x1100, RSP, 8, 0},    {0x1101, RSP, 16, -16},
                               {0x1103, RSP, 16, -16}, {0x1104, RBP, 16, -16},
                               {0x1114, RSP, 8, -16},  {0x1115, RBP, 16, -16}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        const struct eh_row row = row_of(24, (uint64_t)expected[i][0]);
        CHECK_EQUAL(row.cfa.number, expected[i][1]);
        CHECK_EQUAL(row.cfa.offset, expected[i][2]);
        CHECK_EQUAL(row.followed[0].offset, expected[i][3]);
        CHECK(row.return_address.kind == EH_AT_CFA && row.return_address.offset == -8);
    }
    CHECK(row_of(60, 0x1000).cfa.kind == EH_IS_EXPRESSION && row_of(60, 0x1000).cfa.offset == 82);
    CHECK_EQUAL(row_of(60, 0x1001).return_address.kind, EH_UNDEFINED);
}

int main(void)
{
    test_records();
    test_search();
    test_rows();
    return unit_finish();
}
