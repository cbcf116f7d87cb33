# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY

program lifecycle
profile ./lifecycle
assert_equal output "$(cat stdout)" destroyed
if mode_has pg || mode_has fentry; then
    # libc runs exit handlers and destructors from one call site, so the stack looks as if the
    # handler had never returned. Only an exit hook could tell.
    assert_counts calls <<END
constructor 1
main 1
worker 10
key_destructor 40
exit_handler 1
destructor 1
leaf 209
END
    assert_equal 'first functions' "$(arc - constructor calls) $(arc - key_destructor calls)" '1 40'
    assert_equal 'in the destructor' "$(arc destructor leaf calls)" 3
else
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
fi
assert_equal threads "$(query summary.threads)" 11
assert_equal ending "$(query processes ended)" exit
