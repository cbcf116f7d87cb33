# shellcheck shell=sh
# modes: gcc-O2
# all-modes: clang-O2 gcc-O2-pg gcc-O2-run gcc-O2-plain-run clang-O2-plain-run

if ! compile -fopenmp -o alone "$PROGRAMS/openmp.c"; then
    missing 'an OpenMP library'
    finish
fi
program openmp -fopenmp
profile OMP_WAIT_POLICY=passive ./openmp
assert_equal threads "$(query summary.threads)" 4
assert_between 'time on all threads' "$(figure iteration self.cpu)" 0.32 0.6
if ! mode_has plain; then
    assert_equal calls "$(figure iteration calls)" 200
    assert_equal call_seqs "$(figure iteration call_seqs)" 20200
    assert_equal 'calls beneath' "$(arc iteration leaf calls)" 20000
fi
