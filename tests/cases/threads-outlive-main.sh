# shellcheck shell=sh
# modes: cc-O2-pg
# all-modes: gcc-O2 gcc-O2-pg-run

# shellcheck disable=SC2086 # A list of words.
compile $MODE_HOOKS -shared -fPIC -o plugin.so "$PROGRAMS/library.c" -DENTRY=entry -DINSIDE=leaf
program outlives_main
profile ./outlives_main
assert_equal 'calls, by name' "$(arc entry leaf calls)" 3

echo "The wall sampler runs these too. It is no thread of the program's, and does not keep it alive."
profile CPROF_EVENTS=wall CPROF_LATENCY=sigfillset,nanosleep ./outlives_main
assert_equal threads "$(query threads :count)" 2
assert_equal 'timed calls' "$(figure nanosleep latency.calls)" 1
