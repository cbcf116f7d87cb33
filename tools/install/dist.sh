#!/bin/sh
# dist.sh NAME FOLDER: makes FOLDER/NAME.tar.gz, the same bytes from the same sources.
set -eu
name=$1 tarball=$2/$1.tar.gz

sources() {
    if [ -e .git ]; then
        git ls-files
    else
        find .ci .clang-format .clang-tidy .gitignore GNUmakefile README examples include runtime \
            tests tools ! -type d ! -name 'cprof.out*' ! -name gmon.out
    fi
}

if [ -e .git ]; then date=$(git log -1 --format=%ct); else date=$(date -r GNUmakefile +%s); fi
mkdir -p "$2"
sources | LC_ALL=C sort | tar -c -f "${tarball%.gz}" -T - --transform "s|^|$name/|S" \
    --owner=0 --group=0 --numeric-owner --mode=u+w,go=u,go-w --mtime="@${SOURCE_DATE_EPOCH:-$date}"
gzip -9nf "${tarball%.gz}"
echo "$tarball"
