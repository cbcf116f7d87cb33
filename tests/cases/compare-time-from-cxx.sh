# shellcheck shell=sh
# all-modes: gcc-O2 clang-O2

program inlined_time_cxx
profile ./inlined_time_cxx quickly
compile -o plain "$PROGRAMS/inlined_time_cxx.cc"
assert_status 0 cprof-run -o time.out ./plain

report --time-from time.out
assert_between 'one instance' "$(percent "$(query functions 'name~*spend<int>*' self.cpu)")" 20 45
assert_between 'the other' "$(percent "$(query functions 'name~*spend<long>*' self.cpu)")" 52 80
assert_lacks report.json time-from-mismatch
