# shellcheck shell=sh disable=SC2034,SC2154
# C++ with the recommended flags: g++ leaves out /usr/include, clang++ instruments after inlining.

workload containers 'C++ sort and map' '20011 1' 2000000
known make_record 2000000
known add_record 2000000
race gcc-plain gcc-gprof gcc-pg gcc-lean gcc-empty gcc-instrument gcc-uftrace gcc-callgrind \
    clang-plain clang-gprof clang-afterempty clang-after
