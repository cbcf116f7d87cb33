#!/bin/sh
here=$(dirname "$0") PS4='$ '
set -ex
${CC:-cc} -O2 -g -finstrument-functions "$here/server.c" -lcprof -o server
env CPROF_EVENTS=wall,heap ./server
cprof-report --events wall --sort total
cprof-report --events heap --brief
