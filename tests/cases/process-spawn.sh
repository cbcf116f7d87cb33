# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg clang-O2 gcc-O2-run gcc-O2-pg-run gcc-O2-static MUSL

program spawn
program fib
profile ./spawn './fib 5; exit 9'
assert_equal output "$(tr '\n' ' ' <stdout)" '5 5 5 '

report cprof.out
assert_graph <<END
- main 1 7
main by_vfork 1 1
main by_posix_spawn 1 1
main by_system 1 1
main between 2 2
main afterwards 1 1
END
assert_equal ending "$(query processes ended)" exit
assert_between 'sampling goes on' "$(figure afterwards total.cpu)" 0.06 0.14

report cprof.out.*
assert_equal "the children's calls" "$(figure fib calls)" 45
