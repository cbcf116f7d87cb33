# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-static musl-O2

program exec_chain
profile ./exec_chain 2
pid=$(query processes @0 pid)
assert_equal files "$(echo cprof.out*)" "cprof.out cprof.out.$pid cprof.out.$pid.2"
assert_equal 'calls of the whole run' "$(arc main leaf calls)" 30
assert_equal 'images that exited' "$(query processes ended=exit :count)" 1
cprof-report >text
assert_contains text '1 finished, 2 replaced by exec'

compile -o bystander "$PROGRAMS/bystander.c"
for hz in 250 10000; do
    for attempt in 1 2 3 4 5 6 7 8 9 10; do
        echo "attempt $attempt at $hz Hz"
        assert_status 0 launch CPROF_HZ=$hz ./exec_chain 0 ./bystander
    done
done
