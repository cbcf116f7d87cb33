#!/bin/sh
here=$(dirname "$0") PS4='$ '
set -ex
${CC:-cc} -O2 -g "$here/thumbnails.c" -o thumbnails
cprof-run --events heap-live ./thumbnails
cprof-report --event heap-bytes --brief
cprof-report --event heap-peak,heap-live --brief
