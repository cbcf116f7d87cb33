/* Every sample finds a deep stack that it has not seen before. */
#include "support/many_functions.h"

enum { DEPTH = 4000, ROUNDS = 150, BURN_MS = 4 };

int main(void)
{
    static int path[DEPTH + 1] = {[DEPTH] = -BURN_MS};
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (int level = 0; level < DEPTH; level++)
            path[level] = random_below(&seed, FUNCTIONS);
        follow_path(path);
    }
    return 0;
}
