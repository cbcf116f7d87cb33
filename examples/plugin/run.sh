#!/bin/sh
here=$(dirname "$0") PS4='$ '
set -ex
${CC:-cc} -O2 -g "$here/player.c" -o player
${CC:-cc} -O2 -g -shared -fPIC "$here/blur.c" -o blur.so
${CC:-cc} -O2 -g -shared -fPIC "$here/mirror.c" -o mirror.so
cprof-run --events cpu,page-faults ./player ./blur.so ./mirror.so
cprof-report --images
