# shellcheck shell=sh
# modes: cc-O1
# all-modes: gcc-O2-pg gcc-O2-static musl-O2

need unshare
mkdir disk
unshare -rm mount -t tmpfs tmpfs disk 2>/dev/null || skip 'may not mount a tmpfs in a namespace'

# on_small_disk SCRIPT: runs it there, and keeps any profile as `kept`.
on_small_disk() {
    assert_status 0 unshare -rm sh -ec "mount -t tmpfs -o size=2m tmpfs disk; cd disk; $1
        if [ -e cprof.out ]; then cp cprof.out ../kept; fi"
    assert_equal output "$(cat stdout)" 'done'
    assert_warning cprof.out
}

# assert_kept: what was recorded is there, and the report says that the rest is not.
assert_kept() {
    report kept
    assert_equal 'calls on an early arc' "$(arc main early calls)" 1000
    assert_note '*grow*'
}

program squeezed
on_small_disk '../squeezed disk'
assert_kept

if can_confine no-fallocate; then
    on_small_disk 'confine no-fallocate ../squeezed disk'
    assert_kept
fi

echo 'Full from the start.'
on_small_disk 'cat /dev/zero >filler 2>/dev/null || ../squeezed'
