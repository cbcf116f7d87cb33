# shellcheck shell=sh
# glibc's gmon.out and cprof-report's, of a small program that is left where the fuzzer finds it.
set -eu
program=$BUILD/fuzz/gmon.program
$CC -O1 -g -pg -D_GNU_SOURCE -Itests -o "$program" tests/programs/gprof_user.c
cd "$1"
"$program"
"$BUILD/bin/cprof-report" "$program" gmon.out -o exported.gmon 2>/dev/null
