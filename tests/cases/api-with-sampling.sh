# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg clang-O2 gcc-O2-static musl-O2

program with_sampling
profile CPROF_PAUSED=1 ./with_sampling 1000 500
assert_graph <<END
main body 1 6
body leaf 5 5
END
assert_between 'time in the body' "$(figure body total.cpu)" 0.45 0.55
assert_equal 'time outside' "$(query functions name=outside self.cpu :sum)" 0
samples=$(query events name=cpu samples)

echo 'Samples at different intervals each have their own weight.'
profile ./with_sampling 100 100
assert_equal calls "$(figure leaf calls)" 205
assert_between 'time in the body' "$(figure body total.cpu)" 0.07 0.13
assert_between 'time outside' "$(figure outside total.cpu)" 0.07 0.13
fine_samples=$(query events name=cpu samples)

profile CPROF_HZ=0 ./with_sampling 2000 100
assert_between 'time in the body with no sampling otherwise' "$(figure body total.cpu)" 0.07 0.13
assert_equal 'time outside' "$(query functions name=outside self.cpu :sum)" 0

need_perf_events
assert_between 'samples 1,000 us apart' "$samples" 425 575
assert_between 'samples 100 us apart' "$fine_samples" 600 1200
