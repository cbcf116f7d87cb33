# shellcheck shell=sh
# modes: cc-O2

compile -I"$ROOT/runtime" -o timeline_thinning "$PROGRAMS/timeline_thinning.c" \
    "$ROOT/runtime/sample/timeline.c"
assert_status 0 ./timeline_thinning
