# shellcheck shell=sh
# modes: cc-O1
# all-modes: gcc-O1-static musl-O1 aarch64-O1

check() {
    echo "$*"
    profile "$@"
    assert_equal calls "$(query summary.calls)" $((2 + 32768))
}

program uses_descriptors
check ./uses_descriptors
report snapshot
assert_equal 'calls in a snapshot' "$(query summary.calls)" $((2 + 32768))

# The rest is between the runtime and a real kernel.
if mode_has aarch64; then finish; fi
check ./uses_descriptors full
check ./uses_descriptors no-threads
if can_confine no-close-range; then
    check confine no-close-range ./uses_descriptors
    check confine no-close-range confine no-unshare ./uses_descriptors
fi
