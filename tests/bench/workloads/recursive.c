/* recursive.c: deep recursion, direct and mutual, with little work between calls. Usage: recursive
 * ROUNDS. */
#include <stdio.h>
#include <stdlib.h>

#define CALLED __attribute__((noinline)) static
/* Keeps the call that gave a value from becoming a jump or a loop. */
#define AFTER_CALL(value) __asm__ volatile("" : "+r"(value))

enum { TREE_DEPTH = 16, NESTING = 1000, NESTS = 200 };

struct node {
    const struct node *left, *right;
};

/* NOLINTBEGIN(misc-no-recursion) */
CALLED long fibonacci(int n)
{
    long value = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    AFTER_CALL(value);
    return value;
}

CALLED long ackermann(long m, long n)
{
    long value = m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    AFTER_CALL(value);
    return value;
}

CALLED long count_nodes(const struct node *node)
{
    long value = node ? 1 + count_nodes(node->left) + count_nodes(node->right) : 0;
    AFTER_CALL(value);
    return value;
}

static long parse_item(const char **text);

/* list: '(' item ')'; returns its depth. */
CALLED long parse_list(const char **text)
{
    ++*text;
    const long depth = parse_item(text);
    ++*text;
    return depth + 1;
}

/* item: list, or nothing. */
CALLED long parse_item(const char **text)
{
    long value = **text == '(' ? parse_list(text) : 0;
    AFTER_CALL(value);
    return value;
}
/* NOLINTEND(misc-no-recursion) */

int main(int argc, char **argv)
{
    static struct node tree[1 << TREE_DEPTH];
    static char nested[2 * NESTING + 1];
    for (size_t i = 1; i < 1 << (TREE_DEPTH - 1); i++)
        tree[i] = (struct node){&tree[2 * i], &tree[2 * i + 1]};
    for (int i = 0; i < 2 * NESTING; i++)
        nested[i] = i < NESTING ? '(' : ')';
    long total = 0;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        total += fibonacci(26) + ackermann(3, 7) + count_nodes(&tree[1]);
        for (int i = 0; i < NESTS; i++) {
            const char *text = nested;
            total += parse_item(&text);
        }
    }
    printf("%ld\n", total);
    return 0;
}
