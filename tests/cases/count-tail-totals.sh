# shellcheck shell=sh
# Under --count, the function that made a tail call has that call's cost as well as its count.
# modes: cc-O2
# all-modes: clang-O2

compile -foptimize-sibling-calls -o tail_totals "$PROGRAMS/tail_totals.c"
assert_status 0 cprof-run --count --events heap ./tail_totals
report
assert_equal 'calls of the tail call' "$(arc wrapper work calls)" 10
assert_equal 'its bytes' "$(arc wrapper work total.heap-bytes)" 1000
assert_equal 'total of the wrapper' "$(figure wrapper total.heap-bytes)" 1000
assert_equal 'bytes of the plain call' "$(arc main work total.heap-bytes)" 7
assert_equal 'a function called through a pointer' "$(arc by_pointer work calls,total.heap-bytes | xargs)" '1 30'

echo 'The same through the PLT.'
compile -foptimize-sibling-calls -shared -fPIC -Dstatic= -Dmain=library_main -o libtail.so \
    "$PROGRAMS/tail_totals.c"
echo 'int library_main(int, char **); int main(void) { return library_main(1, 0); }' >user.c
compile -o user user.c "$PWD/libtail.so"
assert_status 0 cprof-run --count --events heap ./user
report
assert_equal 'the tail call' "$(arc wrapper work calls,total.heap-bytes | xargs)" '10 1000'
