# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: clang-O2 gcc-O2-static gcc-O2-portable musl-O2 AARCH64

program snapshot
profile ./snapshot
assert_equal 'all calls' "$(query summary.calls)" 45

report warm
assert_graph <<END
- main 1 14
main serve 1 13
serve warm_up 10 10
serve request 2 2
END

report --since warm
assert_graph <<END
serve request 30 30
main request 1 1
END
assert_equal 'call_seqs of a call that was open' "$(figure serve call_seqs)" 30

cprof-report -o warm.cprof warm
report --since warm.cprof
assert_equal 'since a merged snapshot' "$(figure request calls)" 31
