# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg INSTRUMENT PG PORTABLE

# libc_time_under CALLER
libc_time_under() {
    caller=$(figure "$1" id)
    seconds=0
    for callee in $(query functions 'images~*libc.*' id) $(query functions 'images~*ld-musl*' id); do
        seconds="$seconds + $(query arcs "caller=$caller" "callee=$callee" total.cpu :sum)"
    done
    calculate "$seconds"
}

program in_libc
profile ./in_libc
assert_equal callbacks "$(arc sorts compare calls)" "$(cat stdout)"
assert_equal 'all calls of the callback' "$(figure compare calls)" "$(cat stdout)"
assert_between memset "$(libc_time_under clears)" 0.15 0.25
assert_between "its caller's self" "$(figure clears self.cpu)" 0 0.03
assert_between qsort "$(libc_time_under sorts)" 0.02 1.05
assert_equal 'counts in libc' "$(query functions 'images~*libc.*' calls!=null :count)" 0
