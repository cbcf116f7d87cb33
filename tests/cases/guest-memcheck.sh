# shellcheck shell=sh
# all-modes: gcc-O2 gcc-O2-pg
# The runtime reads no stack memory that the program has not written, so memcheck finds no fault.

need valgrind
program whole_stacks
for part in callbacks alternate; do
    profile valgrind -q --error-exitcode=9 --leak-check=full ./whole_stacks $part
done
assert_equal calls "$(figure allocates calls)" 3000
