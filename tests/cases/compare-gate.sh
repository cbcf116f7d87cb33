# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O2 gcc-O0 gcc-O2-pg gcc-O2-sanitized

program iterations
profile ./iterations
cp cprof.out plain.out
cprof-report --format cprof -o base.cprof

echo 'The same program, built elsewhere with its lines moved, never trips the gate.'
mkdir elsewhere
{ printf '\n\n\n' && cat "$PROGRAMS/iterations.c"; } >elsewhere/iterations.c
build elsewhere/renamed elsewhere/iterations.c
profile elsewhere/renamed
assert_status 0 cprof-report --diff base.cprof --fail-above 0
assert_status 0 cprof-report --diff base.cprof --fail-above 0 --function '*'
report --diff base.cprof
assert_equal 'a static that moved' "$(figure check base.calls)" 1000

echo 'One extra call per iteration does.'
program iterations -DEXTRA_CALL
profile ./iterations
assert_status 3 cprof-report --diff base.cprof --fail-above 1
assert_contains stderr 'from 2,001 to 3,001 (+49.98%)'
assert_status 0 cprof-report --diff base.cprof --fail-above 50
assert_status 3 cprof-report --diff base.cprof --fail-above 49 --function iterate
assert_status 0 cprof-report --diff base.cprof --fail-above 0 --function check
assert_status 3 cprof-report --diff base.cprof --fail-above 1000000 --function recheck
report --diff base.cprof
assert_equal 'a new function' "$(figure recheck base)" null
report --diff cprof.out base.cprof
assert_equal 'a vanished function' "$(figure recheck calls,base.calls | tr '\t' ' ')" '0 1000'

echo 'It never passes for lack of evidence.'
assert_status 1 cprof-report --diff base.cprof --fail-above 99 --function 'absent*'
assert_contains stderr 'absent*'
assert_status 1 cprof-report --diff plain.out --fail-above 99
assert_contains stderr '--format cprof'
assert_status 0 launch CPROF_PAUSED=1 ./iterations
assert_status 1 cprof-report --diff base.cprof --fail-above 99
assert_contains stderr 'no call counts'
assert_status 0 launch CPROF_LIBCALLS=1 ./iterations
assert_status 1 cprof-report --diff base.cprof --fail-above 99
assert_contains stderr 'different hooks'

echo 'A wrapper that ends in exec has not failed to finish.'
assert_status 0 cprof-run sh -c 'exec elsewhere/renamed'
assert_status 0 cprof-report --diff base.cprof --fail-above 0
