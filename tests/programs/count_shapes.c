/* Calls each function of fixtures/count/shapes.s directly, and through a pointer a tenth as often.
 */
#include "support/program.h"

#define CHECK(function, expected)                                                                  \
    do {                                                                                           \
        extern int function(long);                                                                 \
        int (*volatile pointer)(long) = function;                                                  \
        for (long i = 0, n = 1; i < 22000; i++, n = 1 + i % 4)                                     \
            EXPECT((i % 11 ? function(n) : pointer(n)) == (expected));                             \
    } while (0)

int main(void)
{
    CHECK(no_room, n);
    CHECK(borrows_room, n + 2);
    CHECK(calls_at_once, n + 1);
    CHECK(jumps_to_caller, n + 1);
    CHECK(loops_to_entry, 0);
    CHECK(branches_away, n % 2 ? 0 : 7);
    CHECK(loops_into_entry, n);
    CHECK(jumps_by_pointer, n + 1);
    CHECK(has_cold_part, n < 2 ? n : 40 + (n == 2));
    CHECK(holds_data, 0);
    CHECK(keeps_registers, 10 * n + 1);
    CHECK(no_unwind_table, n + 3);
    return 0;
}
