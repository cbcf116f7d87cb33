# shellcheck shell=sh
# glibc's own gmon.out gives the counts and self times that gprof shows.
# all-modes: gcc-O0-nopie clang-O2-lld gcc-O2-gold aarch64-O2 cc-O1-sanitized
# modes: cc-O2
# shellcheck source=tests/support/exports.sh
. "$ROOT/tests/support/exports.sh"

# shellcheck disable=SC2086 # A list of words.
compile -pg -fno-optimize-sibling-calls $MODE_LINK -o a.out "$PROGRAMS/gprof_user.c"
launch ./a.out
if [ ! -f gmon.out ]; then skip 'this C library writes no gmon.out'; fi
report a.out gmon.out
graph calls >graph.actual
assert_same - graph.actual <<'EOF'
fib fib 21890
main fib 1
main leaf 1000
main work 1
work leaf 7
EOF
assert_equal total "$(figure work total.cpu)" null
assert_equal call_seqs "$(figure fib call_seqs)" null
assert_between 'time in work' "$(figure work self.cpu)" 0.01 1
assert_status 0 cprof-report
assert_contains stdout 'cprof-run a.out'
report --call-sites a.out gmon.out
assert_equal 'line of a call' "$(query arcs "callee=$(figure work id)" sites line)" \
    "$(grep -n 'the call of work' "$PROGRAMS/gprof_user.c" | cut -d : -f 1)"
for view in --flat --call-graph --tree --lines --images --threads; do
    assert_status 0 cprof-report $view a.out gmon.out
    assert_matches stdout 'work|a\.out'
done

assert_status 0 cprof-report --format gprof a.out gmon.out
assert_contains stderr 'estimates, shared out by call counts'
assert_equal 'dashes for numbers' "$(grep -c ' - ' stdout)" 0
assert_equal "main's children" "$(awk '/^\[/ && $(NF - 1) == "main" { print ($4 > 0) }' stdout)" 1

if mode_has aarch64; then gprof=aarch64-linux-gnu-gprof; else gprof=gprof; fi
if have $gprof; then
    $gprof -b -q a.out gmon.out | gprof_calls | assert_table gprof-calls calls 1
    # gprof's scale is a little off, so that its percentages add up to about 100.2.
    theirs=$($gprof -b -p a.out gmon.out | awk '$NF == "work" { print $3 }')
    assert_between "gprof's self time" "$(calculate "$theirs - $(figure work self.cpu)")" -0.011 0.011
fi

# Doubling 18 times takes fib's arc past 32 bits, and a histogram's bin past 16.
seconds=$(figure work self.cpu)
cp gmon.out gmon.sum
for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18; do
    cp gmon.sum twin.gmon
    cprof-report -s a.out gmon.sum twin.gmon 2>/dev/null
done
report a.out gmon.sum
assert_equal 'calls past 2^32' "$(figure fib calls)" 5738594304
assert_between 'time past 2^16 ticks' "$(calculate "$(figure work self.cpu) / 262144 - $seconds")" \
    -0.0051 0.0051
if have $gprof; then
    $gprof -b -q a.out gmon.sum | gprof_calls | assert_table summed-calls calls 1
    $gprof -b -p a.out gmon.sum | gprof_self | assert_table summed-self self.cpu 100
fi

head -c $(($(wc -c <gmon.out) - 5)) gmon.out >cut.gmon
report a.out cut.gmon
assert_note gmon-cut
head -c 10 gmon.out >stub.gmon
assert_status 1 cprof-report a.out stub.gmon
assert_contains stderr 'stub.gmon: this gmon.out is cut off'
mv a.out moved
assert_status 1 cprof-report gmon.out
assert_contains stderr 'cprof-report PROGRAM gmon.out'
# shellcheck disable=SC2086 # A list of words.
compile -pg $MODE_LINK -o other "$PROGRAMS/exported.c"
assert_status 1 cprof-report other gmon.out
assert_contains stderr 'was not written by other'
