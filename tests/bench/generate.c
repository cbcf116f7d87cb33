/* generate FUNCTIONS: prints a program with that many functions and ten times as many arcs, in a
 * call graph without cycles. The program takes a number of rounds, and follows every arc once in
 * each. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLEES = 10 };

static uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

/* One callee from each tenth of the later functions, so that no two are the same. */
static void print_calls(uint32_t caller, uint32_t functions)
{
    uint32_t tenth = (functions - caller - 1) / CALLEES;
    puts("    if (!deeper)\n        return;");
    for (uint32_t i = 0; i < CALLEES; i++)
        printf("    f%u(0);\n", caller + 1 + i * tenth + next_random() % tenth);
}

int main(int argc, char **argv)
{
    uint32_t functions = argc == 2 ? (uint32_t)atoi(argv[1]) : 0;
    if (functions < 100) {
        fputs("usage: generate FUNCTIONS (at least 100)\n", stderr);
        return 2;
    }
    puts("#include <stdio.h>\n#include <stdlib.h>\nstatic unsigned long calls;");
    /* main calls every function, and nine in ten call ten more. */
    for (uint32_t i = functions; i-- > 0;) {
        printf("void f%u(int deeper)\n{\n    calls++;\n", i);
        if (i < functions / 10 * 9)
            print_calls(i, functions);
        puts("}");
    }
    /* Directly: one indirect call to them all would take gprof's runtime minutes. */
    puts("int main(int argc, char **argv)\n{\n"
         "    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {");
    for (uint32_t i = 0; i < functions; i++)
        printf("        f%u(1);\n", i);
    puts("    }\n    printf(\"%lu\\n\", calls);\n}");
    return fflush(stdout) != 0;
}
