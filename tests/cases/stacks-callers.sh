# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: gcc-O0-plain-run clang-O0-plain-run clang-O2-plain-run gcc-O2-pg-lean aarch64-O2-plain
# Without a stack from hooks, each caller still gets the time that it caused.

program cheap_and_dear
profile ./cheap_and_dear
assert_between cheap "$(percent "$(arc cheap work total.cpu)")" 4 16
assert_between dear "$(percent "$(arc dear work total.cpu)")" 84 96
assert_between "main's total" "$(percent "$(figure main total.cpu)")" 90 100.001
if mode_has lean; then calls=1; else calls=null; fi
assert_equal calls "$(arc dear work calls) $(figure dear calls)" "$calls $calls"
assert_equal 'start-up frames' "$(query functions 'name~*start_*main' total.cpu!=0 :count)" 0
assert_equal 'notes of lost stacks' "$(query notes code=incomplete-stacks :count)" 0

echo 'A merged file keeps them.'
dear=$(arc dear work total.cpu)
cprof-report -o merged.cprof
report merged.cprof
assert_equal dear "$(arc dear work total.cpu)" "$dear"

mode_has 'plain-run' || finish
echo 'Each function of a stripped program has a row.'
address=$(nm cheap_and_dear | sed -n 's/^0*\([0-9a-f]*\) t work$/\1/p')
strip cheap_and_dear
profile ./cheap_and_dear
assert_between 'its self' "$(percent "$(figure "[cheap_and_dear+0x$address]" self.cpu)")" 85 100.001
assert_equal 'its callers' \
    "$(query arcs "callee=$(figure "[cheap_and_dear+0x$address]" id)" :count)" 2

echo 'Switched off, totals are unknown.'
program burn
assert_status 0 cprof-run --no-unwind ./burn 50
report
assert_equal 'functions with a total' "$(query functions total.cpu!=null :count)" 0
assert_equal arcs "$(query arcs :count)" 0
