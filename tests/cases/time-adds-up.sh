# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-plain-run gcc-O2-static musl-O2 aarch64-O2
# Sampled and unsampled time add up to what the program's own clock says, whatever it does.

# adds_up HZ WAY...
adds_up() {
    echo "$*"
    hz=$1
    shift
    profile "CPROF_HZ=$hz" ./spends_cpu "$@"
    used=$(query summary.cpu_seconds) own=$(cat stdout)
    # An emulator takes long to start and to end.
    assert_between "stated less the program's own" "$(calculate "$used - $own")" -0.001 \
        "$(mode_has aarch64 && echo 0.1 || echo 0.01)"
    assert_between 'sampled and unsampled less used' \
        "$(calculate "$(query events name=cpu total) + $(query events name=cpu unsampled) - $used")" \
        -0.0005 0.0005
}

program spends_cpu
for hz in 250 1000 ${ALL:+20 10000}; do
    adds_up "$hz" computes calls_kernel faults
    if [ "$hz" -ge 250 ] && ! mode_has plain; then
        for name in computes calls_kernel faults; do
            assert_between "$name" "$(figure $name total.cpu)" 0.08 0.16
        done
    fi
    adds_up "$hz" blocks-all computes _exit
    assert_between blocked "$(query events name=cpu unsampled_causes.signal-blocked)" 0.11 0.25
done

adds_up 250 threads
if mode_has aarch64; then finish; fi # Most of such a thread's life is the emulator's.
assert_between 'share of threads shorter than a tick that is sampled or explained' "$(calculate \
    "($(query events name=cpu total) + $(query events name=cpu unsampled_causes.after-last-sample)) / $used")" \
    0.6 1.001
