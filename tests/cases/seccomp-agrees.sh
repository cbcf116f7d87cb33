# shellcheck shell=sh
# modes: cc-O1

can_confine no-perf || finish
compile -I"$ROOT/runtime" -o agrees "$PROGRAMS/seccomp_agrees.c" "$ROOT/runtime/base/bpf.c"
assert_status 0 ./agrees
assert_between 'percent of calls allowed' "$(cat stdout)" 20 80
