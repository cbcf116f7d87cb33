# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg clang-O2 gcc-O2-run gcc-O2-static PORTABLE musl-O2 AARCH64

ticks() {
    od -An -td8 ticks | tr -d ' '
}

# Each thread may have entered a call that it has not yet counted itself.
assert_every_tick() {
    assert_between calls "$(arc spinner tick calls)" "$(ticks)" $(($(ticks) + 2))
    assert_equal 'open calls' "$(figure spinner call_seqs)" \
        $(($(figure tick calls) + $(figure spinner calls)))
}

program spinning
assert_status 7 launch ./spinning exit
report
assert_equal ending "$(query processes ended)" exit
assert_every_tick

launch ./spinning &
wait_for pid
for instant in 1 2 3 4 5; do
    before=$(ticks)
    report
    assert_between "calls at instant $instant" "$(figure tick calls)" "$before" $(($(ticks) + 2))
    assert_equal 'a live profile' "$(query processes ended)" running
    assert_between 'open calls' "$(figure spinner call_seqs)" "$before" $(($(ticks) + 4))
done

before=$(ticks)
cp cprof.out copy
report copy
assert_between 'calls in a copy' "$(figure tick calls)" "$before" $(($(ticks) + 2))
assert_equal 'a copy' "$(query processes ended)" unfinished

echo "Another run leaves a live process's profile alone."
program fib
assert_status 0 launch ./fib
report cprof.out.[0-9]*
assert_equal 'the second run' "$(figure fib calls)" 21891

kill -KILL "$(cat pid)"
wait
report
assert_equal ending "$(query processes ended)" unfinished
assert_every_tick
