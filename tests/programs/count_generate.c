/* count_generate SEED: prints a random program of the shapes that are hard to patch.
 *
 * With -DREFERENCE the program counts its own calls, and prints "CALLER CALLEE CALLS" for each arc.
 * The later half of its functions are left out with -DPROGRAM_ONLY, and the rest with
 * -DLIBRARY_ONLY. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAYERS = 6, WIDTH = 20, FUNCTIONS = LAYERS * WIDTH };

/* Each @ becomes a call of a function in a later layer, and each # a number. */
static const char *const leaves[] = {
    "return 0;",
    "return n;",
    "return n + #;",
    "do { KEEP(n); n >>= 1; } while (n > #); return n;",
    /* Without a frame, and with the red zone live in a cold part. */
    ("volatile unsigned a[4] = {n, #, n + 1, #};"
     " if (n % 5 == 0) { rare: COLD; a[1] += a[2] * n; KEEP(n); return a[0] + a[1] + a[3]; }"
     " return a[n & 3];"),
    ("switch (n & 7) { case 0: KEEP(n); case 1: n *= #; KEEP(n); case 2: n ^= #; KEEP(n);"
     " case 3: n += #; break; case 4: n -= #; break; case 6: n <<= 2; break; } return n;"),
};

static const char *const callers[] = {
    "return @;",
    "n += #; return @;",
    "return @ + 1;",
    "if (n & 1) return @; return @;",
    "if (n & 2) return n; return @;",
    "while (n & 3) { KEEP(n); n++; } return @;",
    "unsigned x = @; return x ^ @;",
    ("switch (n % 7) { case 0: return @; case 1: return @ + 2; case 2: n++; KEEP(n);"
     " case 3: return @; case 4: return #; case 5: return n * #; default: rare: COLD; return @; }"),
    "if (n % 9 == 0) { rare: COLD; n += @; return @; } return n;",
    /* The compiler may keep these in registers that it knows the callee to leave alone. */
    ("unsigned a = n * 3, b = n ^ #, c = n + #, d = n * 5, e = n >> 1, f = ~n, g = n * 7;"
     " KEEP(a); KEEP(b); KEEP(c); KEEP(d); KEEP(e); KEEP(f); KEEP(g);"
     " n = @; return n + a * b + c * d + e * f + g;"),
    "return THROUGH_POINTER + 1;",
};

static uint64_t state;

static unsigned below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the last layer has only leaves. */
    return (unsigned)((state >> 33) % limit);
}

static void print_function(unsigned self)
{
    const unsigned later = (self / WIDTH + 1) * WIDTH;
    const char *body = later == FUNCTIONS || below(5) == 0
                           ? leaves[below(sizeof leaves / sizeof *leaves)]
                           : callers[below(sizeof callers / sizeof *callers)];
    printf("#ifndef %s\n#undef SELF\n#define SELF %u\n",
           self < FUNCTIONS / 2 ? "LIBRARY_ONLY" : "PROGRAM_ONLY", self);
    printf("__attribute__((noinline)) unsigned f%u(unsigned n) { KEEP(n); ", self);
    for (; *body; body++) {
        if (*body == '@')
            printf("CALL(%u)", later + below(below(2) ? WIDTH : FUNCTIONS - later));
        else if (*body == '#')
            printf("%u", 1 + below(100));
        else
            putchar(*body);
    }
    puts(" }\n#endif");
}

static const char head[] =
    "#include <pthread.h>\n#include <stdio.h>\n"
    "#define KEEP(x) __asm__ volatile(\"\" : \"+r\"(x))\n"
    "#ifdef __clang__\n#define COLD\n#else\n#define COLD __attribute__((cold))\n#endif\n"
    "#ifdef REFERENCE\n"
    "static unsigned long made[ALL + 1][ALL];\n"
    "#define NOTE(callee) made[SELF][callee]++\n"
    "#else\n#define NOTE(callee) (void)0\n#endif\n"
    "#define CALL(callee) (NOTE(callee), f##callee(n))\n"
    "#define CALL_ANY(callee) (NOTE(callee), table[callee](n))\n"
    "#define THROUGH_POINTER CALL_ANY(ALL - 1 - n % WIDTH)\n"
    "extern unsigned (*volatile table[])(unsigned);\n";

/* Some sites run often enough to be given stubs of their own, which a new thread then meets. */
static const char tail[] =
    "#undef SELF\n#define SELF ALL\n"
    "static unsigned sum;\n"
    "static void *drive(void *is_second) {\n"
    "    for (unsigned i = 0; i < ALL; i++)\n"
    "        for (unsigned n = 0; n < (i % 8 ? 50 : is_second ? 999 : 30000); n++)\n"
    "            sum = sum * 31 + CALL_ANY(i);\n"
    "    return NULL;\n"
    "}\n"
    "int main(void) {\n"
    "    pthread_t thread;\n"
    "    for (int i = 0; i < 2; i++)\n"
    "        if (pthread_create(&thread, NULL, drive, i ? &sum : NULL) || pthread_join(thread, "
    "NULL))\n"
    "            return 1;\n"
    "    fprintf(stderr, \"%u\\n\", sum);\n"
    "#ifdef REFERENCE\n"
    "    for (unsigned i = 0; i <= ALL; i++)\n"
    "        for (unsigned j = 0; j < ALL; j++)\n"
    "            if (made[i][j] && (i < ALL ? printf(\"f%u\", i) : printf(\"drive\")))\n"
    "                printf(\" f%u %lu\\n\", j, made[i][j]);\n"
    "#endif\n"
    "}\n#endif\n";

int main(int argc, char **argv)
{
    state = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    printf("#define ALL %d\n#define WIDTH %d\n%s", FUNCTIONS, WIDTH, head);
    /* Static functions are near their callers, which reach them by short jumps. */
    for (unsigned i = 0; i < FUNCTIONS; i++)
        printf("#if !defined PROGRAM_ONLY && !defined LIBRARY_ONLY\nstatic\n#endif\n"
               "unsigned f%u(unsigned);\n",
               i);
    for (unsigned i = FUNCTIONS; i > 0; i--)
        print_function(i - 1);
    puts("#ifndef LIBRARY_ONLY\nunsigned (*volatile table[])(unsigned) = {");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        printf("f%u,", i);
    printf("};\n%s", tail);
    return 0;
}
