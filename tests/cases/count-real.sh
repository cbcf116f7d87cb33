# shellcheck shell=sh
# modes: cc-O2
# The shell's utilities, which every machine has.

# shellcheck source=tests/support/real_programs.sh
. "$ROOT/tests/support/real_programs.sh"
assert_unchanged sort 20000 sort -n
# shellcheck disable=SC2016 # The words are awk's.
assert_unchanged awk 20000 awk '{ n[$2] += $1 } END { print n["word5"], NR }'
assert_unchanged sed 20000 sed 's/\([0-9]*\) \(w\)/\2 \1/'
# shellcheck disable=SC2016 # The words are the inner shell's.
assert_unchanged sh 1000 sh -c 'i=0; while [ $i -lt 900 ]; do i=$((i + 1)); done; echo $i | cat; exit 3'
GLOBS=1,libc assert_unchanged libc 100000 sort -k 2
