/* Forks inside an open call. Prints the child's pid. */
#include "support/process.h"

LEAF(before)
LEAF(in_parent)
LEAF(in_child)
LEAF(in_grandchild)

COUNTED static void child_works(void)
{
    burn_ms(100);
}

COUNTED static pid_t forker(void)
{
    pid_t child = fork();
    EXPECT(child >= 0);
    call_times(child ? in_parent : in_child, child ? 7 : 5);
    return child;
}

int main(void)
{
    call_times(before, 3);
    burn_ms(60);
    pid_t child = forker();
    if (child > 0) {
        expect_exit(child, 11);
        printf("%d\n", child);
        return 0;
    }
    child_works();
    EXPECT(chdir("elsewhere") == 0);
    if (fork() == 0) {
        call_times(in_grandchild, 2);
        _exit(12);
    }
    expect_exit(-1, 12);
    return 11;
}
