# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: clang-O2 gcc-O2-run gcc-O2-pg-lean STATIC PORTABLE AARCH64

program empty_calls
profile ./empty_calls
total=$(query events name=cpu total)
overhead=$(query events name=cpu overhead)
assert_between 'share of overhead' "$(calculate "$overhead / $total")" 0.05 1
assert_between 'what is neither self nor overhead' \
    "$(calculate "$total - $overhead - $(query functions self.cpu :sum)")" -0.0001 0.0001
for own in '*cprof*' '__cyg_profile*' '*mcount*' '__fentry__'; do
    assert_equal "rows like $own" "$(query functions "name~$own" name)" ''
done

echo "The runtime's start is not the program's time, even in the loader or with signals blocked."
mode_has aarch64 && finish
need_perf_events
echo 'int main(void) { return 0; }' >nothing.c
build nothing nothing.c
for run in 1 2 3 4 5 6 7 8 9 10; do
    launch CPROF_HZ=50000 CPROF_EVENTS=cpu,heap CPROF_OUTPUT=start.$run ./nothing
done
report start.*
assert_equal 'rows for dlsym' "$(query functions 'name~*dlsym*' name)" ''
total=$(query events name=cpu total)
overhead=$(query events name=cpu overhead)
assert_between "the program's own time" "$(calculate "$total - $overhead")" 0 0.02
