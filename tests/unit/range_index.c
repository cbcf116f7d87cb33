/* Random overlapping ranges, against a search of them all. */
#include "object/range_index.h"
#include "support/program.h"
#include "support/unit.h"

enum { SPACE = 60, MAX_RANGES = 20 };

int main(void)
{
    uint64_t state = 1;
    for (int round = 0; round < 500; round++) {
        uint32_t greatest[2 * SPACE];
        memset(greatest, 0xff, sizeof greatest);
        struct range_index index = {0};
        for (int left = random_below(&state, MAX_RANGES); left; left--) {
            const uint64_t start = (uint64_t)random_below(&state, SPACE);
            const uint64_t end = start + (uint64_t)random_below(&state, 1 + round % SPACE);
            const uint32_t value = (uint32_t)random_below(&state, 100);
            range_index_add(&index, start, end, value);
            for (uint64_t address = start; address < end; address++)
                if (greatest[address] == NO_ID || value > greatest[address])
                    greatest[address] = value;
        }
        range_index_finish(&index);
        for (uint64_t address = 0; address < COUNT_OF(greatest); address++)
            CHECK_EQUAL(range_index_find(&index, address), greatest[address]);
        range_index_free(&index);
    }
    return unit_finish();
}
