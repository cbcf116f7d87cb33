# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg cc-O2-pg-lean
# all-modes: EVERY LEAN
# seconds: 600

program contention
profile ./contention
assert_graph <<END
- main 1 1
- worker 8 40000008
worker shared 40000000 40000000
END
assert_equal threads "$(query summary.threads)" 9
assert_equal "workers' rows" "$(query threads calls=5000001 :count)" 8
assert_between samples "$(query events name=cpu samples)" 1 1000000
