# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY

program lifecycle
profile ./lifecycle
assert_equal output "$(cat stdout)" destroyed
assert_graph <<END
- constructor 1 3
constructor leaf 2 2
- main 1 1
- worker 10 10
- key_destructor 40 240
key_destructor leaf 200 200
- exit_handler 1 5
exit_handler leaf 4 4
- destructor 1 4
destructor leaf 3 3
END
assert_equal threads "$(query summary.threads)" 11
assert_equal ending "$(query processes ended)" exit
