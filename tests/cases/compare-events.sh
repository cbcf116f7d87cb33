# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-sanitized
# Under --diff, both sides have the events that were chosen, and no others.

# base_keys: of each measure in the base of `blocks`.
base_keys() {
    for measure in self total self_error total_error; do
        query functions name=blocks "base.$measure" :keys | xargs
    done | uniq
}

program heap
profile CPROF_EVENTS=cpu,heap ./heap
mv cprof.out both.out
profile CPROF_EVENTS=cpu ./heap
mv cprof.out cpu.out

report both.out --diff both.out --events heap-allocations,cpu
assert_equal 'chosen, in order' "$(base_keys)" "$(query functions name=blocks self :keys | xargs)"
report both.out --diff both.out --event heap-bytes
assert_equal chosen "$(base_keys)" heap-bytes
assert_equal bytes "$(figure blocks base.self.heap-bytes)" "$(figure blocks self.heap-bytes)"
assert_between 'some bytes' "$(figure blocks base.self.heap-bytes)" 100000 1000000
report cpu.out --diff both.out
assert_equal 'only in the base' "$(base_keys)" cpu
report both.out --diff cpu.out --event heap-bytes
assert_equal 'not in the base' "$(base_keys) $(figure blocks base.self.heap-bytes)" 'heap-bytes null'

# Code without hooks is known only by its samples. Those of another event are no reason to list it.
program in_libc
profile CPROF_EVENTS=cpu,heap ./in_libc
assert_between 'sampled in libc' "$(query functions calls=null self.cpu :sum)" 0.1 2
report --events heap
rows=$(query functions :count)
report --events heap --diff cprof.out
assert_equal rows "$(query functions :count)" "$rows"
for format in text csv html; do
    cprof-report --events heap --diff cprof.out --format $format >"diff.$format"
done
assert_lacks diff.text vanished
assert_lacks diff.csv vanished
assert_lacks diff.csv cpu
assert_equal 'functions in the page' \
    "$(sed -n 's/.*"status": \[\([^]]*\)\].*/\1/p' diff.html | tr , '\n' | grep -c .)" "$rows"
