# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-static

# repeat COUNT COMMAND...
repeat() {
    left=$1
    shift
    while [ $((left -= 1)) -ge 0 ]; do "$@"; done
}

join_in() {
    ./rendezvous <&3 >>started 2>>stderr &
}

program rendezvous
program fib

echo '64 processes at once race to replace an old profile.'
./fib
: >started
{ while [ "$(wc -l <started)" -lt 64 ]; do sleep 0.1; done; } | {
    repeat 64 join_in 3<&0
    wait
}
assert_empty stderr
report cprof.out*
assert_equal 'whole profiles' "$(query processes ended=exit :count)" 64
assert_equal calls "$(figure leaf calls)" 64000

echo 'A test suite collects 200 profiles in a directory.'
export CPROF_OUTPUT=suite/
for _ in 1 2 3 4; do repeat 50 ./fib 5 >/dev/null 2>>stderr & done
wait
assert_empty stderr
report suite
assert_equal 'whole profiles' "$(query processes ended=exit :count)" 200
assert_equal calls "$(figure fib calls)" 3000
