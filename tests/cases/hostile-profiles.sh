# shellcheck shell=sh
# What the reporter says when a real run's files are not as the run left them.

# refused FILE REGEX: the reason is sought after the file's name, which could match too.
refused() {
    assert_status 1 cprof-report "$1"
    assert_contains stderr "$1"
    assert_matches stderr "$1.*($2)"
    assert_empty stdout
}

refused cprof.out '[Nn]o such file|not found|does not exist'
: >nothing
refused nothing empty
echo 'Dear diary, today I did not run a profiler at all.' >letter
refused letter 'not a'

program fib
profile ./fib

cp cprof.out future
printf '\177' | dd of=future bs=1 seek=8 conv=notrunc 2>/dev/null
refused future 'newer version.*format 127'

for bytes in 7 40 300 700 1500 3000; do
    dd if=cprof.out of=short bs=$bytes count=1 2>/dev/null
    if report short 2>stderr; then
        assert_note truncated
    else
        refused short 'cut off'
    fi
done

for build_id in sha1 none; do
    echo "A rebuilt program lends no names; build-id: $build_id."
    program fib -Wl,--build-id=$build_id
    profile ./fib
    build fib "$PROGRAMS/mutual_recursion.c" -Wl,--build-id=$build_id
    cprof-report >output 2>&1 || true
    assert_matches output 'rebuilt|changed'
    for wrong in is_even is_odd leaf; do assert_lacks output $wrong; done
done
