# shellcheck shell=sh
# The stored profiles, and fresh ones whose programs stay where the reader can find names in them.
set -e
cp tests/compat/*.out tests/compat/*.cprof "$1"
programs=$BUILD/fuzz/profile.programs
mkdir -p "$programs"
for hooks in -finstrument-functions -pg; do
    $CC -O2 -g -pthread $hooks -o "$programs/sample$hooks" tests/compat/sample.c \
        -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lcprof
    CPROF_OUTPUT=$1/ CPROF_EVENTS=cpu,wall,heap "$programs/sample$hooks"
done
CPROF_OUTPUT=$1/ CPROF_LEAN=1 "$programs/sample-pg"
"$BUILD/bin/cprof-report" --format cprof -o "$programs/all.cprof" "$1"
cp "$programs/all.cprof" "$1"
# Reading the C library for each input would leave little time for fuzzing.
for seed in "$1"/*; do
    LC_ALL=C sed 's/libc\.so/libx.so/g; s/ld-linux/ld-other/g' "$seed" >"$programs/seed"
    cp "$programs/seed" "$seed"
done
