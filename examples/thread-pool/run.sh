#!/bin/sh
here=$(dirname "$0") PS4='$ '
set -ex
${CC:-cc} -O2 -g -pthread -finstrument-functions "$here/pool.c" -lcprof -o pool
./pool
cprof-report --flat --call-graph
