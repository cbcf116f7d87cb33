# shellcheck shell=sh
# modes: cc-O1
# all-modes: cc-O1-pg gcc-O2-pg-lean gcc-O2-static gcc-O2-portable musl-O2

# survives COMMAND...: through a pipe, since a file for stderr would be limited too.
survives() {
    echo "$*"
    rm -f cprof.out*
    { launch "$@" 2>&1 && echo 'status 0'; } | cat >output
    grep '^cprof: ' output >stderr || true
    assert_equal output "$(grep -v '^cprof: ' output | tr '\n' ' ')" 'done status 0 '
}

# assert_whole_or_said CAUSE NOTE: any calls that are missing come with a warning and a note.
assert_whole_or_said() {
    report
    assert_equal 'calls on an early arc' "$(arc main early calls)" 1000
    if [ "$(query summary.calls)" -ne 33769 ]; then
        assert_warning "$1"
        assert_note "$2"
    else
        assert_equal "$2 in a whole profile" "$(query notes "code=$2" :count)" 0
    fi
}

program squeezed

for bytes in 0 1000; do
    survives confine file-size=$bytes ./squeezed
    assert_warning cprof.out
done
survives confine file-size=400000 ./squeezed
assert_warning cprof.out
assert_whole_or_said 'file size limit' file-growth

survives ./squeezed memory
assert_whole_or_said memory calls-lost
survives confine address-space=64000000 ./squeezed
assert_whole_or_said memory calls-lost
survives confine address-space=6000000 ./squeezed
assert_between warnings "$(grep -c '' stderr)" 0 1

echo 'With no file, threads take no more memory than with one.'
program many_threads
assert_status 0 launch CPROF_OUTPUT=/dev/null confine address-space=200000000 ./many_threads 300 1
