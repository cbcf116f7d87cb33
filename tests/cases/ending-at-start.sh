# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-static

need strace
strace -o /dev/null true 2>/dev/null || skip 'may not trace'
program fib
mkdir out
CPROF_OUTPUT=out/profile ./fib 3 >/dev/null

# Killed at each call that makes, fills or names the file, it leaves a valid profile or nothing.
for call in fstatfs pwrite64 linkat unlinkat mmap; do
    kills=0
    while ! (CPROF_OUTPUT=out/profile strace -o /dev/null -e trace=$call \
        -e inject=$call:signal=KILL:when=$((kills + 1)) ./fib 3 >/dev/null; exit $?) 2>/dev/null; do
        kills=$((kills + 1))
        [ -n "$(ls -A out)" ] || continue
        assert_equal "files after $call $kills" "$(ls -A out)" profile
        report out/profile
        assert_equal "notes of damage" "$(query notes code | grep -c 'truncated\|damaged')" 0
    done
    assert_between "kills at $call" $kills 1 100
done
