# shellcheck shell=sh
# modes: cc-O2 cc-O2-static
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-archive MUSL aarch64-O2

# Under a strict -std, glibc's `signal` is another name for __sysv_signal.
program resets_signals -w
for how in signal sigaction sysv_signal sigset sigignore; do
    echo "$how"
    profile ./resets_signals $how
    assert_equal calls "$(figure work calls)" 2
    assert_between 'time sampled' "$(figure work total.cpu)" 0.02 0.3
    assert_between 'time sampled or owned up to' \
        "$(calculate "$(figure work total.cpu) + $(query events name=cpu unsampled)")" 0.09 0.3
done
