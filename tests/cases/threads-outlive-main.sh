# shellcheck shell=sh
# modes: cc-O2-pg
# all-modes: gcc-O2 gcc-O2-pg-run

# shellcheck disable=SC2086 # A list of words.
compile $MODE_HOOKS -shared -fPIC -o plugin.so "$PROGRAMS/library.c" -DENTRY=entry -DINSIDE=leaf
program outlives_main
profile ./outlives_main
assert_equal 'calls, by name' "$(arc entry leaf calls)" 3

echo 'The wall sampler runs sigfillset. It does not keep the program alive, and hides no exit handler.'
rm cprof.out*
profile CPROF_EVENTS=wall CPROF_LATENCY=sigfillset,survivor ./outlives_main
report cprof.out
assert_equal 'timed calls' "$(figure survivor latency.calls)" 1
assert_equal "the sampler's calls" "$(query functions name=sigfillset :count)" 0
assert_equal 'calls at exit' "$(figure at_exit calls)" 1
