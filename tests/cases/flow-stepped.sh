# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-pg clang-O2 gcc-O2-fentry gcc-O2-portable
# seconds: 300
# A signal handler comes in at every instruction of the hooks in turn.

[ "$(uname -m)" = x86_64 ] || skip 'only x86-64 has a trap flag'

# check ACTION [DEPTH]
check() {
    echo "stepped $*"
    rm -f cprof.out*
    assert_status 0 launch CPROF_HZ=0 ./stepped "$@"
    assert_empty stderr
    report cprof.out
    read -r attempts actions <stdout
    assert_between 'instructions tried' "$actions" 200 10000
    assert_equal 'the handler' "$(figure interrupter calls,call_seqs | tr '\t' ' ')" \
        "$actions $((4 * actions))"
    assert_equal 'its callee' "$(figure in_handler calls,call_seqs | tr '\t' ' ')" \
        "$((3 * actions)) $((3 * actions))"
    assert_equal 'calls afterwards' "$(arc main last calls,call_seqs | tr '\t' ' ')" '1000000 1000000'
    all=$(query summary.calls)
    assert_equal "main's call_seqs" "$(figure main call_seqs)" "$all"
    assert_equal attempts "$(arc try_every_step attempt calls,call_seqs | tr '\t' ' ')" \
        "$attempts $((all - 1000002 - ${2:-0}))"
    # Each function, with the calls and call_seqs of one attempt. A jump cuts an attempt short.
    if [ "$1" = jump ]; then whole=$((attempts - actions)); else whole=$attempts; fi
    while read -r name calls seqs; do
        assert_between "$name's calls" "$(figure "$name" calls)" $((calls * whole)) $((calls * attempts))
        assert_between "$name's call_seqs" "$(figure "$name" call_seqs)" $((seqs * whole)) \
            $((seqs * attempts + 4 * actions))
    done <<END
work 1 8
leaf 2 2
ping 3 5
pong 2 4
END
}

program stepped "$PROGRAMS/stepped_handler.c"
check call
check jump
# At the end of a segment of the shadow stack.
case $MODE in
cc-O2 | cc-O2-pg | *-portable) depths='2041 2042' ;;
*) depths=${MATRIX:+2041 2042} ;;
esac
for depth in $depths; do check call "$depth"; done
check fork
report
assert_equal "the children's calls" "$(arc main last calls)" $((1000000 + 10 * actions))

if ! mode_has pg && ! mode_has fentry && ! mode_has run; then
    echo 'A handler with the other kind of hooks.'
    compile -c -pg -fno-optimize-sibling-calls "$PROGRAMS/stepped_handler.c"
    program stepped stepped_handler.o
    check call
fi
