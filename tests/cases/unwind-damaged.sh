# shellcheck shell=sh
# modes: cc-O2-plain
# all-modes: musl-O2-plain aarch64-O2-plain
# No stack makes the unwinder fault or go round for ever, nor does a library that is being unloaded.

# shellcheck source=tests/support/unwinder.sh
. "$ROOT/tests/support/unwinder.sh"

compile -shared -fPIC -o libshapes.so "$PROGRAMS/unwind_shapes.c"
with_unwinder damaged "$PROGRAMS/unwind_damaged.c" -ldl
assert_status 0 launch ./damaged "$PWD/libshapes.so"
assert_between 'steps taken' "$(cat stdout)" 1000 10000000
