# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-plain-run clang-O2-pg musl-O2

program heap_fork_in_handler -fno-builtin

profile CPROF_EVENTS=heap-live ./heap_fork_in_handler
report cprof.out
assert_equal "the parent's block" "$(figure in_parent self.heap-live)" 1000
report cprof.out.*
assert_equal "all that the child holds" "$(query events name=heap-live total)" 7
assert_equal "its peak" "$(query events name=heap-peak total)" 7

echo 'Forks that interrupt the allocator.'
assert_status 0 launch CPROF_EVENTS=heap-live CPROF_OUTPUT=many/ ./heap_fork_in_handler 100
report many
children=$(($(query processes :count) - 1))
assert_between children "$children" 100 110
assert_equal damaged "$(query notes code=damaged :count)" 0
assert_equal "the parent's block" "$(figure in_parent self.heap-live)" 1000
assert_equal "the children's" "$(figure in_child self.heap-live)" $((7 * children))
assert_equal 'what was freed' "$(figure churns self.heap-live)" 0
