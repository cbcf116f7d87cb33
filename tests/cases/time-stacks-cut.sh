# shellcheck shell=sh
# all-modes: cc-O1 gcc-O1-pg

program many_stacks
profile CPROF_STACKS_MB=1 ./many_stacks
assert_note stacks-cut
assert_equal calls "$(query summary.calls)" 600001
assert_equal call_seqs "$(figure main call_seqs)" 600001
# It burns 0.6 s, of which the handler takes some. Walks that run past the end are overhead too.
assert_between self "$(figure end_of_path self.cpu)" 0.4 0.68

profile ./many_stacks
assert_equal 'cut with the default room' "$(query notes code=stacks-cut :count)" 0
