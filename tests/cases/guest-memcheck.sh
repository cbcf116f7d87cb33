# shellcheck shell=sh
# all-modes: gcc-O2 gcc-O2-pg
# The runtime reads no stack memory that the program has not written, so memcheck finds no fault.

need valgrind
program whole_stacks
for part in callbacks alternate; do
    profile valgrind -q --error-exitcode=9 --leak-check=full ./whole_stacks $part
done
assert_equal calls "$(figure allocates calls)" 3000

echo 'Nor at a rate that would take a counter, or when a library is unloaded.'
cat >unloads.c <<'END'
#include <dlfcn.h>
#include <time.h>
int main(void) { while (clock() < CLOCKS_PER_SEC) dlclose(dlopen("libm.so.6", RTLD_NOW)); }
END
build unloads unloads.c
profile CPROF_HZ=2000 valgrind -q --error-exitcode=9 ./unloads
assert_note no-counter
