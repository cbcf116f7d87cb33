# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg cc-O2-pg-lean
# all-modes: EVERY LEAN
# seconds: 600

calls=5000000
if mode_has aarch64 && [ -z "${MATRIX:-}" ]; then calls=250000; fi

program contention -DCALLS=$calls
profile ./contention
assert_graph <<END
- main 1 1
- worker 8 $((8 * calls + 8))
worker shared $((8 * calls)) $((8 * calls))
END
assert_equal threads "$(query summary.threads)" 9
assert_equal "workers' rows" "$(query threads calls=$((calls + 1)) :count)" 8
assert_between samples "$(query events name=cpu samples)" 1 1000000
