# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O2 gcc-O2-lto gcc-O2-sanitized

program inlined_time
profile ./inlined_time quickly
compile -o plain "$PROGRAMS/inlined_time.c"
assert_status 0 cprof-run -o time.out ./plain

assert_status 0 cprof-run --count -o counted.out ./plain
report --time-from counted.out
assert_contains report.json 'without --count'

report --time-from time.out
assert_counts <<END
main 1 7
host 2 6
light 2 2
heavy 2 2
END
assert_between 'time of light' "$(percent "$(figure light self.cpu)")" 15 35
assert_between 'time of heavy' "$(percent "$(figure heavy self.cpu)")" 60 85
assert_between "host's total" "$(percent "$(figure host total.cpu)")" 85 100.001
assert_lacks report.json time-from-mismatch

echo 'The time may come from a merged profile, and the result may be stored.'
mv report.json direct.json
cprof-report --format cprof -o time.cprof time.out
rm plain
cprof-report --time-from time.cprof --format cprof -o joined.cprof
report joined.cprof
assert_equal 'time of heavy' "$(figure heavy self.cpu)" "$(json direct.json functions name=heavy self.cpu)"
assert_equal 'calls of heavy' "$(figure heavy calls)" 2

echo 'With counts from another program, both sides are kept, with a warning.'
program iterations
profile ./iterations
report --time-from time.cprof
assert_note time-from-mismatch
assert_equal 'only counted' "$(figure check calls)" 1000
assert_equal 'only timed' "$(figure host calls)" null
