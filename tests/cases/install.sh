# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-sanitized
# make install and uninstall, of the build under test.

# shellcheck source=tests/support/installed.sh
. "$ROOT/tests/support/installed.sh"
version=$("$BUILD/bin/cprof-run" --version | cut -d ' ' -f 2)

# Stands for an ldconfig whose one folder is ./cached/lib.
cat >ldconfig <<END
#!/bin/sh
if [ \$# = 0 ]; then echo updated >>'$PWD/cache'; else echo '$PWD/cached/lib: (from here)'; fi
END
chmod +x ldconfig
export LDCONFIG="$PWD/ldconfig"

# As a distribution does it.
make_here install DESTDIR="$PWD/stage" PREFIX=/usr LIBDIR=/usr/lib/x-linux-gnu >log
(cd stage/usr && find . ! -type d ! -name 'cprof_*.3' | sort) >files
assert_same - files <<END
./bin/cprof-report
./bin/cprof-run
./include/cprof.h
./lib/x-linux-gnu/cmake/cprof/cprof-config-version.cmake
./lib/x-linux-gnu/cmake/cprof/cprof-config.cmake
./lib/x-linux-gnu/cprof-hooks.o
./lib/x-linux-gnu/cprof/cprof-run
./lib/x-linux-gnu/cprof/libcprof.so.1
./lib/x-linux-gnu/libcprof-core.a
./lib/x-linux-gnu/libcprof.a
./lib/x-linux-gnu/libcprof.so
./lib/x-linux-gnu/libcprof.so.1
./lib/x-linux-gnu/libcprof.so.$version
./lib/x-linux-gnu/pkgconfig/cprof-pg.pc
./lib/x-linux-gnu/pkgconfig/cprof.pc
./share/bash-completion/completions/cprof-report
./share/bash-completion/completions/cprof-run
./share/man/man1/cprof-report.1
./share/man/man1/cprof-run.1
./share/man/man3/cprof.3
./share/man/man5/cprof-json.5
./share/man/man5/cprof.5
END
assert_equal 'broken links' "$(find -L stage -type l)" ''
assert_equal 'files that name DESTDIR' "$(grep -rlF "$PWD/stage" stage)" ''
assert_lacks stage/usr/lib/x-linux-gnu/pkgconfig/cprof.pc rpath
assert_status 0 stage/usr/bin/cprof-run true
make_here uninstall DESTDIR="$PWD/stage" PREFIX=/usr LIBDIR=/usr/lib/x-linux-gnu
assert_equal 'left after uninstall' "$(find stage ! -type d -o -name '*cprof*')" ''
assert 'DESTDIR leaves the cache alone' test ! -e cache

if [ "$(id -u)" = 0 ]; then
    make_here install PREFIX="$PWD/cached" >log
    assert_contains cache updated
    assert_lacks log rpath
    rm cache
fi

assert_status 2 make_here install PREFIX="$PWD/a:b"
assert_contains stderr 'has a colon'
assert 'nothing is installed' test ! -e a:b

# A private prefix, as a shell that does not expand ~ passes it.
# shellcheck disable=SC2088
HOME=$PWD make_here install PREFIX='~/my tools & é/' >log
assert 'a private prefix leaves the cache alone' test ! -e cache
use_by_cc log
use_by_run
use_by_pkg_config
prefix="$PWD/my tools & é"
$CC -finstrument-functions prog.c -I"$prefix/include" -L"$prefix/lib" -l:libcprof.a -o archive
assert_profiles 'the archive' ./archive

# offered WORDS...: what bash offers for the last.
offered() {
    # shellcheck disable=SC2016
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        $(complete -p "$1" | sed "s/.*-F //; s/ .*//") "$1"; echo "${COMPREPLY[*]}"' \
        "$prefix/share/bash-completion/completions/$1" "$@"
}
if have bash; then
    assert_equal option "$(offered cprof-report --call-g)" --call-graph
    assert_equal value "$(offered cprof-report --format = ht)" html
    assert_equal list "$(offered cprof-run --lean --events cpu,he)" 'cpu,heap cpu,heap-live'
    assert_equal program "$(offered cprof-run --hz 9 cprof-rep | tr ' ' '\n' | uniq)" cprof-report
    assert_equal "the program's option" "$(offered cprof-run ls --l)" ''
fi
