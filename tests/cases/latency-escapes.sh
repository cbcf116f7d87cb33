# shellcheck shell=sh
# modes: cc-O2-plain-run cc-O2
# all-modes: gcc-O0 gcc-O2-pg clang-O2 clang-O2-plain-run clang-O2-pg gcc-O2-static musl-O2 aarch64-O2

program timed_calls
profile 'CPROF_LATENCY=timed_*' ./timed_calls shapes
report --latency
assert_equal 'outermost calls' "$(figure timed_recursion latency.calls)" 7
assert_equal 'calls that returned' "$(figure timed_jumper latency.calls)" 20
assert_equal 'calls that jumped out' "$(figure timed_jumper latency.unreturned)" 10
assert_equal 'calls of all threads and processes' "$(figure timed_arithmetic latency.calls)" 4000
assert_equal 'calls that end in a tail call' "$(figure timed_tail_caller latency.calls)" 3
assert_between 'with its time' "$(figure timed_tail_caller latency.min)" 0.0048 10
if ! mode_has plain && ! mode_has pg; then
    assert_equal 'inlined calls' "$(figure timed_inline latency.calls)" 3
    assert_between 'their time' "$(figure timed_inline latency.min)" 0.0048 10
    assert_equal 'calls counted as ever' "$(figure timed_recursion calls)" 441
fi

assert_equal 'notes of unseen returns' "$(query notes code=latency-tail-calls :count)" 0

if mode_has plain; then
    cat >pointer.c <<'END'
volatile int sum;
__attribute__((noinline)) void last(void) { sum++; }
__attribute__((noinline)) void forwards(void) { sum++; last(); }
int main(void) { void (*volatile pointer)(void) = forwards; forwards(); pointer(); return sum - 4; }
END
    compile -o pointer pointer.c
    profile CPROF_LATENCY=forwards ./pointer
    assert_equal 'returns seen' "$(figure forwards latency.calls)" 1
    assert_note latency-tail-calls
    cprof-report -o merged.cprof cprof.out cprof.out 2>/dev/null
    report merged.cprof
    assert_note latency-tail-calls
fi

mode_has musl && finish
program timed_throws
profile 'CPROF_LATENCY=timed_*' ./timed_throws
report --latency
for name in timed_thrower timed_forwarder; do
    # gcc runs exit hooks on an exception's way.
    assert_between "$name's returns" "$(figure $name latency.calls)" 75 100
    assert_between "all its calls" \
        "$(calculate "$(figure $name latency.calls) + $(figure $name latency.unreturned)")" 100 100
done
