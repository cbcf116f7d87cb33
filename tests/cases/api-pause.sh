# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: gcc-O0 clang-O0 clang-O2 gcc-O2-fentry gcc-O2-pg-lean STATIC PORTABLE MUSL AARCH64

program pause
profile ./pause
assert_equal 'calls while paused' "$(query functions name=unseen calls :sum)" 0
assert_equal 'all calls' "$(query summary.calls)" 19
assert_equal 'from main' "$(arc main seen calls)" 9
assert_equal 'from where it resumed' "$(arc resumes_deep_down seen calls)" 3
assert_equal 'from the frame above' "$(arc entered_while_paused seen calls)" 5
assert_between 'time while paused' "$(query functions name=pauses_deep_down self.cpu :sum)" 0 0.009
assert_between 'paused time called unsampled' "$(query events name=cpu unsampled)" 0 0.06
if ! mode_has lean; then assert_equal call_seqs "$(figure main call_seqs)" 19; fi
