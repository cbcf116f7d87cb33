# shellcheck shell=sh
# modes: cc-O2-plain
# all-modes: clang-O2-plain-nopie gcc-O0-plain-archive musl-O2-plain aarch64-O2-plain

# shellcheck source=tests/support/counting.sh
. "$ROOT/tests/support/counting.sh"
program count_flow

counted ./count_flow threads
assert_equal hooks "$(query processes hooks)" patch
assert_equal '8 threads' "$(arc worker leaf calls) $(figure worker calls)" '40000000 8'
assert_equal 'the first function' "$(arc - main calls)" 1
assert_equal 'call_seqs' "$(figure leaf call_seqs)" null

counted ./count_flow brief
assert_equal 'more threads than have records' "$(figure leaf calls)" 450000

counted ./count_flow jumps
assert_equal longjmp "$(arc jumps jump_back calls)" 100000

counted ./count_flow pauses
assert_equal 'with pauses' "$(figure leaf calls)" 300005
report snapshot
assert_equal 'in a snapshot' "$(figure leaf calls)" 300000

assert_status 137 launch CPROF_COUNT=1 ./count_flow plain killed
report
assert_equal 'after kill -9' "$(figure leaf calls)" 100000

# An emulator ignores the request to clear pages in a child.
if mode_has aarch64; then ways=fork; else ways='fork clone'; fi
for way in $ways; do
    counted ./count_flow "$way"
    assert_equal "$way: both" "$(figure leaf calls)" 150007
    report "cprof.out.$(cat stdout)"
    assert_equal "$way: child" "$(figure leaf calls)" 50000
done

profile ./count_flow plain
assert_equal 'off unless asked for' "$(query summary.calls)" null

if mode_has aarch64 || [ "$(uname -m)" != x86_64 ]; then finish; fi
counted ./count_flow stepped
assert_equal 'interrupted anywhere' "$(figure on_signal calls) $(figure leaf calls)" '400 200800'

# With libcprof.a the patcher is in the program's own code, which only remapping can change.
if ! mode_has archive && can_confine no-remapping; then
    counted confine no-remapping ./count_flow plain
    assert_equal 'without hot sites' "$(figure leaf calls)" 100000
fi
if can_confine no-new-code; then
    assert_status 0 confine no-new-code env CPROF_COUNT=1 ./count_flow threads burns
    assert_warning 'forbids changing code'
    report
    assert_equal 'where code may not change' "$(query summary.calls)" null
    assert_between 'its samples' "$(query events name=cpu total)" 0.05 100
    assert_note not-counted
fi
