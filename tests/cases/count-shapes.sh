# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: gcc-O2-plain-run-nopie-lld

[ "$(uname -m)" = x86_64 ] || skip 'the functions are written for x86-64'
# shellcheck source=tests/support/counting.sh
. "$ROOT/tests/support/counting.sh"
program count_shapes "$FIXTURES/count/shapes.s"
counted ./count_shapes

# Calls through a pointer are missing only where the entry cannot be patched. The caller of a tail
# call through a pointer is known only if the call before it was direct.
assert_arcs '[a-z]+_[a-z_]+|roomy' <<END
main no_room 20000
main borrows_room 22000
main calls_at_once 22000
main jumps_to_caller 22000
jumps_to_caller calls_at_once 22000
calls_at_once roomy 44000
main loops_to_entry 22000
main branches_away 22000
branches_away loops_to_entry 11000
main loops_into_entry 20000
main jumps_by_pointer 22000
jumps_by_pointer roomy 20000
main roomy 2000
main has_cold_part 22000
main holds_data 20000
main keeps_registers 22000
keeps_registers roomy 22000
main no_unwind_table 20000
END
assert_equal 'lower bounds' "$(inexact | sort | tr '\n' ' ')" \
    'holds_data loops_into_entry no_room no_unwind_table '
assert_note not-patched
cprof-report >flat
assert_matches flat '(≥|>=)20,000.* no_room'

strip count_shapes
counted ./count_shapes
assert_equal 'stripped' "$(query functions calls=88000 :count)" 1
