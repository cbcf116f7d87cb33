# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-static musl-O2

program blocks_signals
profile ./blocks_signals
assert_graph <<END
- main 1 1004
- deaf 1 1001
main deaf 1 1001
deaf leaf 2000 2000
main unblocks 1 1
main hearing 1 1
END
assert_between 'time with signals on' "$(figure hearing total.cpu)" 0.06 0.14
assert_between 'time given to the next function' "$(figure unblocks total.cpu)" 0 0.01
assert_between 'time owned up to' "$(query events name=cpu unsampled)" 0.25 0.36
