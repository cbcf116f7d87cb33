/* holds_at_random THREADS STEPS SLOTS: threads swap blocks in and out of shared slots, so most are
 * freed by another. They fill up for half of their steps, and then thin out.
 *
 * Prints the bytes left, and two bounds on the most that was held: with threads the program cannot
 * tell at which instant a call counts. */
#include "support/threading.h"

static long steps, slot_count, seeds;
static size_t **slots;

static struct bound {
    long now, most;
} low, high;

HELPER void add(struct bound *bound, long bytes)
{
    const long now = __atomic_add_fetch(&bound->now, bytes, __ATOMIC_SEQ_CST);
    for (long most = __atomic_load_n(&bound->most, __ATOMIC_SEQ_CST); most < now;)
        __atomic_compare_exchange_n(&bound->most, &most, now, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
}

COUNTED static size_t *allocate(size_t size)
{
    add(&high, (long)size);
    size_t *block = malloc(size);
    EXPECT(block);
    add(&low, (long)size);
    *block = size;
    return block;
}

COUNTED static void *swaps(void *unused)
{
    uint64_t state = (uint64_t)__atomic_add_fetch(&seeds, 1, __ATOMIC_RELAXED);
    for (long step = 0; step < steps; step++) {
        const bool fills = random_below(&state, 10) < (step < steps / 2 ? 8 : 1);
        size_t *block = fills ? allocate(8 + (size_t)random_below(&state, 60)) : NULL;
        block = __atomic_exchange_n(&slots[random_below(&state, (int)slot_count)], block,
                                    __ATOMIC_ACQ_REL);
        const long size = block ? (long)*block : 0;
        add(&low, -size);
        free(block);
        add(&high, -size);
    }
    return unused;
}

int main(int argc, char **argv)
{
    static size_t *room[100000];
    slots = room;
    steps = number_argument(argc, argv, 2, 0);
    slot_count = number_argument(argc, argv, 3, 1);
    const long threads = number_argument(argc, argv, 1, 0);
    if (threads)
        run_threads(threads, swaps);
    else
        swaps(NULL);
    printf("%ld %ld %ld\n", low.now, low.most, high.most);
    return 0;
}
