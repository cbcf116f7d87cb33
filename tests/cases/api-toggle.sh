# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg-run
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-static musl-O2 AARCH64

program toggled
profile CPROF_TOGGLE=USR2 ./toggled
assert_graph <<END
- main 1 302
main first 1 1
main third 300 300
END

for name in usr2 ' SIGUSR2 '; do
    profile "CPROF_TOGGLE=$name" CPROF_PAUSED=1 ./toggled
    echo 'main second 20 20' | assert_graph
done

echo "Without the setting, the signal is the program's."
assert_status 140 launch ./toggled
