# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-static musl-O2

# warns TEXT [VARIABLE=VALUE] COMMAND...: the program runs on, with one warning.
warns() {
    text=$1
    shift
    assert_status 0 launch "$@"
    assert_equal output "$(cat stdout)" 6765
    assert_warning "$text"
}

program fib

warns no/such/place CPROF_OUTPUT=no/such/place ./fib
warns fib/inside CPROF_OUTPUT=fib/inside ./fib
warns xxxx "CPROF_OUTPUT=$(printf '%05000d' 0 | tr 0 x)" ./fib

if can_confine permissions; then
    mkdir -m 555 locked
    warns cprof.out confine permissions sh -c 'cd locked && exec ../fib'
    assert_equal 'files made' "$(ls locked)" ''
fi

echo 'What is not a profile is never replaced.'
echo precious >notes.txt
warns notes.txt CPROF_OUTPUT=notes.txt ./fib
assert_equal 'the other file' "$(cat notes.txt)" precious
report notes.txt.*
assert_equal 'calls beside it' "$(figure fib calls)" 21891

ln -s notes.txt link
assert_status 0 launch CPROF_OUTPUT=link ./fib
assert_equal 'the file behind a link' "$(cat notes.txt)" precious

mkfifo pipe
warns pipe CPROF_OUTPUT=pipe ./fib
assert 'the pipe is still there' test -p pipe

# Root could damage the real /dev/null, so root gets a device of its own.
if [ "$(id -u)" -ne 0 ]; then
    ln -s /dev/null null
elif ! mknod null c 1 3 2>/dev/null; then
    skip 'may not make a null device'
fi
warns null CPROF_OUTPUT=null ./fib
assert 'the device is still there' test -c null
assert_equal 'files beside the device' "$(echo null*)" null
