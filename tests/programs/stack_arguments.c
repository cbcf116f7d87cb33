/* Allocates below a call whose last arguments, which differ each time, are on the stack. */
#include "support/program.h"

int main(void)
{
    for (long i = 0; i < 30000; i++) {
        char *text;
        EXPECT(asprintf(&text, "%ld%ld%ld%ld%ld%ld", i, i, i, i, i, i) > 0);
        free(text);
    }
}
