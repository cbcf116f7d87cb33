# shellcheck shell=sh
# all-modes: gcc-O2

need mpirun
program iterations
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export CPROF_OUTPUT='prof.%q{OMPI_COMM_WORLD_RANK}'
assert_status 0 mpirun --oversubscribe --host localhost:4 \
    -n 1 ./iterations 1000 : -n 1 ./iterations 2000 : -n 2 ./iterations 3500
assert_equal 'a file for each rank' "$(echo prof.*)" 'prof.0 prof.1 prof.2 prof.3'

report prof.1
assert_equal 'one rank' "$(figure iterate calls)" 2000
report prof.*
assert_counts <<END
main 4 20004
iterate 10000 20000
check 10000 10000
END
