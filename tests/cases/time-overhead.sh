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
