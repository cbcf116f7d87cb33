# shellcheck shell=sh
# all-modes: gcc-O2 gcc-O2-static gcc-O2-staticpie gcc-O2-pg-static aarch64-O2-static

program ifunc
profile ./ifunc
assert_equal calls "$(arc main chosen calls)" 10
# The resolver's call is either counted or owned up to.
[ "$(query functions 'name~resolve' calls)$(query functions name=dispatched calls)" = 1 ] ||
    assert_note '*early*'
