# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY
# seconds: 600

rounds=100
if [ -n "${ALL:-}" ] && [ "$MODE" = cc-O2 ]; then rounds=100000; fi

program thread_exit
profile ./thread_exit $rounds
assert_counts calls <<END
main 1
worker $((2 * rounds))
exits $rounds
waits $rounds
clean_up $((2 * rounds))
leaf $((2 * rounds))
END
assert_equal "a thread's first function" "$(arc - worker calls)" $((2 * rounds))
assert_equal 'calls left open' "$(figure worker call_seqs)" $((8 * rounds))
# glibc unwinds to the function that pushed the handler; musl calls it from where the thread is.
if ! query images path | grep -q musl && ! mode_has musl; then
    assert_equal "the handler's caller" "$(arc worker clean_up calls)" $((2 * rounds))
fi
