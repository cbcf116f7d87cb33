# shellcheck shell=sh
# modes: cc-O2-archive cc-O2-pg-archive
# all-modes: gcc-O2 gcc-O2-static musl-O2-static

program late_threads
profile ./late_threads
assert_graph <<END
- main 1 1
- late 4800 52800
late leaf 48000 48000
END
