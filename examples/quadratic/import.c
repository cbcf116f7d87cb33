/* Imports a mailing list. -DSKIP_DUPLICATES builds the next version, which has one more feature. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifndef SKIP_DUPLICATES
#define SKIP_DUPLICATES 0
#endif

enum { LINES = 2000, ADDRESS_SIZE = 40 };

static char members[LINES][ADDRESS_SIZE];
static int member_count;

static void read_address(int line, char address[ADDRESS_SIZE])
{
    snprintf(address, ADDRESS_SIZE, "reader%d@example.org", line % 1900);
}

static bool same_address(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool is_member(const char *address)
{
    for (int i = 0; i < member_count; i++)
        if (same_address(members[i], address))
            return true;
    return false;
}

static void add_member(const char address[ADDRESS_SIZE])
{
    if (!SKIP_DUPLICATES || !is_member(address))
        memcpy(members[member_count++], address, ADDRESS_SIZE);
}

static void import_list(void)
{
    for (int line = 0; line < LINES; line++) {
        char address[ADDRESS_SIZE] = "";
        read_address(line, address);
        add_member(address);
    }
}

int main(void)
{
    import_list();
    printf("%d members\n", member_count);
    return 0;
}
