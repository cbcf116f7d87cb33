# shellcheck shell=sh disable=SC2034,SC2154
# C++ with the recommended flags: g++ leaves out /usr/include, clang++ instruments after inlining.

# race_containers TITLE BUILD...
race_containers() {
    workload containers "$1" '20011 1' 2000000
    known make_record 2000000
    known add_record 2000000
    shift
    race "$@"
}

race_containers 'C++ sort and map' gcc-plain gcc-gprof gcc-pg gcc-lean gcc-empty gcc-instrument
race_containers 'C++ sort and map, traced' gcc-plain gcc-uftrace gcc-callgrind
race_containers 'C++ sort and map, clang' clang-plain clang-gprof clang-afterempty clang-after
