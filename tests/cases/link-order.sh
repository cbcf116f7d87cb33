# shellcheck shell=sh
# modes: gcc-O2
# all-modes: clang-O2 gcc-O0 clang-O0 gcc-O2-gold gcc-O2-lld clang-O2-lld gcc-O2-pg gcc-O2-pg-gold

# check ARGUMENTS...: the link line, in this order.
check() {
    echo "$*"
    rm -f cprof.out
    # shellcheck disable=SC2086 # Lists of words.
    compile $MODE_HOOKS -o fib -L"$MODE_BUILD/lib" $MODE_LINK "$@"
    profile ./fib
    assert_equal "calls with $*" "$(figure fib calls)" 21891
}

fib=$PROGRAMS/fib.c
check -lcprof "$fib"
check -Wl,--as-needed -lcprof "$fib" -lm
check "$fib" -lc -lcprof
profile CPROF_COUNT=1 CPROF_LIBCALLS=1 CPROF_LATENCY=fib CPROF_EVENTS=cpu,wall,heap-live ./fib
assert_equal 'calls with libc first, and every source' "$(figure fib calls)" 21891
check "$fib" -lcprof -lcprof
check -ffunction-sections -Wl,--gc-sections "$fib" -lcprof
check -static -lcprof "$fib"
check -static "$fib" -lcprof
# lld cannot read gcc's intermediate code.
if ! mode_has gcc || ! mode_has lld; then
    check -flto "$fib" -lcprof
    check -flto -lcprof "$fib"
    check -flto -static "$fib" -lcprof
fi
