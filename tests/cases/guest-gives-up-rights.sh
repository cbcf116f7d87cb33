# shellcheck shell=sh
# all-modes: cc-O1 gcc-O1-pg-run gcc-O1-static musl-O1

# possible STEP...: whether the machine lets the program take them.
possible() {
    # Without cprof-run, -pg leaves a file of its own.
    CPROF_OUTPUT=/dev/null ./gives_up_rights "$@" 2>/dev/null && rm -f jail/gmon.out && return
    skip_part "may not take the steps: $*"
    return 1
}

# whole PROCESSES SERVERS GROWN STEP...: how many there are, reach the end, and follow all arcs.
whole() {
    processes=$1 servers=$2 grown=$3
    shift 3
    echo "$*"
    rm -f cprof.out*
    profile ./gives_up_rights "$@"
    assert_equal 'processes that exited' "$(query processes ended=exit :count)" "$processes"
    assert_equal calls "$(figure serve calls)" $((servers * 1000))
    assert_equal 'all calls' "$(query summary.calls)" $((1 + servers * 1000 + grown * 32768))
}

kilobytes() {
    echo $(($(wc -c <cprof.out) / 1024))
}

# The jail has a directory with the same path, which must not get a profile.
mkdir -p "jail$PWD"
chmod 755 .
program gives_up_rights

whole 1 1 1 same-user grow
assert_between 'size with no rights lost' "$(kilobytes)" 1 20000

for step in landlock chroot hide user; do
    possible $step || continue
    whole 1 1 1 $step grow
    whole 4 3 4 $step fork3 grow
done
assert_equal 'files in the jail' "$(find jail -type f)" ''
possible user || finish
assert_between 'kilobytes on disk' "$(du -k cprof.out | cut -f 1)" 1 40000

cprof-report -o merged.cprof
report merged.cprof
assert_equal 'processes in a merged file' "$(query processes :count)" 4
head -c 300000 cprof.out >cut-off
report cut-off
assert_note truncated

whole 7 4 3 chroot user fork2 fork2
whole 3 2 3 fork2 user grow
whole 1 1 1 for-a-while grow
assert_between 'size with the rights regained' "$(kilobytes)" 1 20000

echo 'A daemon in the room of a parent that has exited is alive, and keeps the file.'
rm -f cprof.out*
{ wait_for checked; } | launch ./gives_up_rights user daemon wait >pid &
wait_for pid
until report && [ "$(query processes ended=exit :count)" = 1 ]; do sleep 0.05; done
assert_equal running "$(query processes ended=running pid)" "$(cat pid)"
assert_status 0 launch ./gives_up_rights
assert 'another run goes beside it' test -s cprof.out.[0-9]*
kill -KILL "$(cat pid)"
until report && [ "$(query processes ended=running :count)" = 0 ]; do sleep 0.05; done
assert_equal killed "$(query processes ended=unfinished pid)" "$(cat pid)"
echo yes >checked
wait

echo 'A room that is too small.'
rm -f cprof.out*
assert_status 0 launch CPROF_ROOM_MB=1 ./gives_up_rights user fork20
report
assert_equal 'processes that fit' "$(query processes :count)" 16
assert_note processes-missing
assert_contains report.json 'children of theirs: 5.'
assert_contains report.json 'Raise CPROF_ROOM_MB'

echo 'A change that cprof cannot see.'
rm -f cprof.out*
if mode_has static; then
    whole 3 2 1 user-unseen fork2
else
    assert_status 0 launch ./gives_up_rights user-unseen fork2
    report
    assert_note file-growth
    assert_contains report.json 'children of theirs: 2.'
    assert_contains report.json 'as after setuid'
    assert_equal 'words of a disk' "$(query notes message | grep -c disk)" 0
fi
