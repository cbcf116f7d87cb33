/* Three functions with the same code, which a compiler or linker may fold into one. Compiled twice,
 * with and without ELSEWHERE, so that the last is in a file of its own. */
#define SAME(name)                                                                                 \
    __attribute__((noinline)) static void name(void)                                               \
    {                                                                                              \
        for (int i = 0; i < 99; i++)                                                               \
            sink += i;                                                                             \
    }

extern volatile int sink __attribute__((visibility("hidden")));
void elsewhere(void);

#ifdef ELSEWHERE
SAME(distant)

void elsewhere(void)
{
    distant();
    sink = 1;
}
#else
volatile int sink;

SAME(rare)
SAME(busy)

/* A second name on purpose is not a second function. */
void other_name(void) __attribute__((weak, alias("first_name")));
void first_name(void);

__attribute__((noinline)) void first_name(void)
{
    sink = 2;
}

int main(void)
{
    rare();
    for (int i = 0; i < 1000; i++)
        busy();
    elsewhere();
    first_name();
    return 0;
}
#endif
