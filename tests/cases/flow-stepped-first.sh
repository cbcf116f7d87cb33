# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O2 gcc-O2-pg gcc-O2-portable
# A handler comes in at every instruction of a hook, and does what the program has never done.

[ "$(uname -m)" = x86_64 ] || skip 'only x86-64 has a trap flag'

program stepped_first
step=0
while [ $step -lt 150 ]; do
    profile CPROF_HZ=0 ./stepped_first $step recurse
    [ "$(cat stdout)" -eq 2 ] || break
    assert_equal "step $step: calls" "$(figure nested calls)" 23
    # 221 are its own and its leaves'. The handler adds two calls of it, and may be inside it.
    assert_between "step $step: call_seqs" "$(figure nested call_seqs)" 223 226
    step=$((step + 1))
done
assert_between 'instructions tried' $step 30 150

step=0
while [ $step -lt 400 ]; do
    assert "a child at step $step goes on" launch CPROF_HZ=0 ./stepped_first $step fork >stdout
    step=$((step + 7))
done
