# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: SHARED gcc-O2-static gcc-O2-pg-lean AARCH64
# seconds: 300

getconf GNU_LIBC_VERSION >/dev/null 2>&1 || skip 'this C library has no swapcontext'

turns=250
case ${ALL:-}$MODE in 1cc-O2 | 1cc-O2-pg) turns=2500 ;; esac
switches=$((80 * turns))

program coroutines -DTURNS=$turns
for threads in stay migrate; do
    echo "$threads"
    # qemu itself grows with every thread.
    if mode_has aarch64 && [ $threads = migrate ]; then memory=unmeasured; else memory=measured; fi
    profile ./coroutines $threads $memory
    assert_counts calls <<END
main 1
shift 20
resume $switches
coroutine 4
step $switches
yield $switches
leaf $((switches + 10))
afterwards 1
END
    mode_has lean || assert_equal 'callers in a coroutine' \
        "$(arc coroutine step calls) $(arc step leaf calls) $(arc step yield calls)" \
        "$switches $switches $switches"
    assert_equal 'callers afterwards' "$(arc main afterwards calls) $(arc afterwards leaf calls)" '1 10'
    assert_between 'bytes in the profile' "$(($(wc -c <cprof.out)))" 1 4000000
done
