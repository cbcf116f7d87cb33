# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY cc-O2-sanitized

mkdir elsewhere
program fork
# The first run's children leave files that the second's report must not take in.
profile ./fork
profile ./fork
child=$(cat stdout)
assert_equal processes "$(query processes :count)" 3
assert_equal 'files where the child moved to' "$(ls elsewhere)" ''
assert_graph <<END
- main 1 20
main before 3 3
main forker 1 13
forker in_parent 7 7
forker in_child 5 5
main child_works 1 1
main in_grandchild 2 2
END

report "cprof.out.$child"
assert_equal pid "$(query processes pid)" "$child"
assert_graph <<END
forker in_child 5 5
main child_works 1 1
END
assert_between "the child's samples" "$(figure child_works total.cpu)" 0.06 0.14
assert_between "main's self, which was before the fork" "$(figure main self.cpu)" 0 0.02

report cprof.out
assert_equal "the parent's calls" "$(query summary.calls)" 12
