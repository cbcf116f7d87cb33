#!/bin/sh
here=$(dirname "$0") PS4='$ '
set -ex
# The baseline carries its own names, so it outlives the program that made it.
${CC:-cc} -O2 -g -finstrument-functions "$here/import.c" -lcprof -o import
CPROF_CONTEXTS=1 ./import
cprof-report --format cprof -o baseline.cprof

${CC:-cc} -O2 -g -finstrument-functions -DSKIP_DUPLICATES "$here/import.c" -lcprof -o import
CPROF_CONTEXTS=1 ./import
cprof-report --brief --sort seqs
cprof-report --diff baseline.cprof --tree --function import_list --fail-above 10 ||
    { status=$? && set +x; } 2>/dev/null
echo "The gate's exit status is ${status:-0}."
[ "${status:-0}" = 3 ]
