# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg clang-O2
# Samples land on the contexts that were counted, though their stacks leave out repeated calls.

program reentered
profile CPROF_CONTEXTS=1 ./reentered
cprof-report -o saved.cprof
for input in cprof.out saved.cprof; do
    report --tree "$input"
    assert_equal 'contexts without calls' "$(query tree calls=0 :count)" 0
    assert_equal "add's one context" "$(query tree "function=$(figure add id)" calls,total.cpu)" \
        "$(figure add calls,total.cpu)"
    assert_between "step's total there" "$(query tree "function=$(figure step id)" total.cpu)" \
        "$(figure add total.cpu)" "$(figure main total.cpu)"
done
