# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg
# all-modes: clang-O2 gcc-O2-fentry gcc-O2-pg-run gcc-O2-static gcc-O2-portable musl-O2-pg aarch64-O2
# With CPROF_CONTEXTS, each path has the calls that the definition gives it, and arcs do not change.

export CPROF_CONTEXTS=1

contexts() {
    cprof-report --format folded --event calls
}

program random_calls
for seed in 1 2 ${ALL:+3 4}; do
    for jumps in 0 1; do
        echo "random_calls $seed $jumps"
        profile ./random_calls "$seed" "$jumps"
        assert_graph <graph.model
        assert_counts <counts.model
        sort contexts.model >expected
        contexts | sort >actual
        assert_same expected actual
    done
done

echo 'The same again, byte for byte, with many threads.'
program contention -DCALLS=20000
for run in first second; do
    profile ./contention
    contexts >"$run"
done
assert_same first second
assert_contains first 'worker;shared 160000'

echo 'With too little room, arcs stay exact and no call is left out.'
program growing_graph
profile CPROF_STACKS_MB=1 CPROF_HZ=0 ./growing_graph 1 128 1 6000
assert_graph <graph.model
contexts >folded
assert_equal 'calls in contexts' "$(awk '{ n += $NF } END { print n }' folded)" "$(query summary.calls)"
unplaced=$(awk '/\[more contexts\] [0-9]+$/ { n += $NF } END { print n + 0 }' folded)
assert_between 'calls in marked nodes' "$unplaced" 1 "$(query summary.calls)"
assert_note contexts-cut
assert_equal 'the number in the note' \
    "$(query notes code=contexts-cut message | sed 's/.*: \([0-9,]*\) calls.*/\1/; s/,//g')" "$unplaced"
