#!/bin/sh
here=$(dirname "$0") PS4='$ '
set -ex
${CC:-cc} -O2 -g -pthread -finstrument-functions "$here/server.c" -lcprof -o server
env CPROF_EVENTS=cpu,wall CPROF_LATENCY=handle_request ./server
cprof-report --latency --brief
cprof-report --blocked --brief
