# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-static musl-O2

program changes_user
profile CPROF_EVENTS=cpu,wall ./changes_user
assert_equal calls "$(figure serve calls)" 2
