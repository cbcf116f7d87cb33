# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-pg clang-O2 gcc-O2-portable
# Contexts come through all that arcs do: each function's add up to its calls.

export CPROF_CONTEXTS=1

assert_contexts_add_up() {
    cprof-report --format folded --event calls >paths
    awk '{ calls = $NF; sub(/ [0-9]+$/, ""); sub(/.*;/, ""); sum[$0] += calls }
         END { for (name in sum) printf "%s %.0f\n", name, sum[name] }' paths | sort >from.contexts
    counts calls >from.arcs
    assert_same from.arcs from.contexts
}

echo 'A kill.'
program ending
assert_status 137 launch ./ending kill
report
assert_contexts_add_up
assert_contains paths 'main;outer;inner;leaf 20'

echo 'A fork.'
mkdir elsewhere
program fork
profile ./fork
assert_contexts_add_up
assert_contains paths 'main;forker;in_child 5'

echo 'Signals.'
rm cprof.out*
program signal_storm
profile ./signal_storm ordinary
assert_contexts_add_up

echo 'Pauses.'
program paused_paths
profile ./paused_paths
cprof-report --format folded --event calls | sort >paths
sort >expected <<END
main 1
main;left;resumes;leaf 100
main;right;leaf 100
main;right;resumes;leaf 100
END
assert_same expected paths

echo 'Coroutines.'
program coroutines
profile ./coroutines
assert_contexts_add_up

if [ "$(uname -m)" = x86_64 ] && ! mode_has portable; then
    echo 'A handler that jumps out of each instruction of the hooks in turn.'
    program stepped "$PROGRAMS/stepped_handler.c"
    profile CPROF_HZ=0 ./stepped jump
    assert_contexts_add_up
    assert_contains paths 'main;last 1000000'
fi
