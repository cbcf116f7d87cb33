/* Spends its time in memset and in qsort, and prints how often qsort called back. */
#include "support/program.h"

enum { BYTES = 1 << 20, NUMBERS = 20000 };

static long comparisons;

COUNTED static void clears(void)
{
    static char buffer[BYTES];
    void *(*volatile fill)(void *, int, size_t) = memset;
    struct cpu_deadline end = cpu_deadline_in(200);
    while (!has_passed(&end))
        for (int i = 0; i < 20; i++)
            fill(buffer, i, sizeof buffer);
}

COUNTED static int compare(const void *left, const void *right)
{
    comparisons++;
    return *(const int *)left - *(const int *)right;
}

COUNTED static void sorts(void)
{
    static int numbers[NUMBERS];
    uint64_t seed = 1;
    struct cpu_deadline end = cpu_deadline_in(1000);
    while (!has_passed(&end)) {
        for (int i = 0; i < NUMBERS; i++)
            numbers[i] = random_below(&seed, NUMBERS);
        qsort(numbers, NUMBERS, sizeof *numbers, compare);
        EXPECT(numbers[0] <= numbers[NUMBERS / 2]);
    }
}

int main(void)
{
    clears();
    sorts();
    printf("%ld\n", comparisons);
    return 0;
}
