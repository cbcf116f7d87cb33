#!/bin/sh
# Stores a profile of each kind as tests/compat/NAME.*, with the figures that the reporter reads
# from them. Run it from the top of the tree, after `make test`, when a release adds to the format.
# A released sample is never recorded again: it stands for the files that users have kept.
set -eu
[ $# -eq 1 ] || { echo 'usage: tests/compat/record.sh NAME' >&2 && exit 2; }
name=$1 here=$PWD/tests/compat
build=$(cd "${BUILD:-build}" && pwd)
PATH=$build/bin:$build/tests/bin:$PATH
# shellcheck source=tests/compat/figures.sh
. "$here/figures.sh"

# The profile names this folder's files, which must be gone whenever it is read.
work=$(mktemp -d /tmp/cprof-sample.XXXXXX)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here/sample.c" "$build/lib/libcprof.so.1" .
"${CC:-cc}" -O2 -g -pthread -finstrument-functions -fsanitize-coverage=trace-pc -o sample sample.c \
    -L"$build/lib" -Wl,-rpath,"$work" -lcprof
CPROF_EVENTS=cpu,wall,heap-live CPROF_LIBCALLS=1 CPROF_CONTEXTS=1 CPROF_LATENCY=fib ./sample
cprof-report --format cprof -o "$here/$name.cprof"
cp cprof.out "$here/$name.out"
rm sample

for kind in out cprof; do
    stored_figures "$here/$name.$kind" >"$here/$name.$kind.expected"
done
