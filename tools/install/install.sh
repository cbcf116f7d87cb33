#!/bin/sh
# install.sh install|install-strip|uninstall, with the settings of install.mk in the environment.
# One list of files serves both ways. Nothing is written to the build folder.
set -eu
umask 022
action=$1 here=tools/install
PATH=$PATH:/sbin:/usr/sbin

die() {
    printf 'make %s: %s\n' "$action" "$*" >&2
    exit 1
}

# Not every shell expands the ~ in PREFIX=~/here.
absolute() {
    case $1 in
    \~ | \~/*) printf '%s\n' "$HOME${1#?}" ;;
    /*) printf '%s\n' "$1" ;;
    *) printf '%s\n' "$PWD/$1" ;;
    esac | sed 's|//*|/|g; s|\(.\)/$|\1|'
}

# relative FROM TO: the way between two installed folders, so that the tree can be moved.
relative() {
    from=$(cd "$DESTDIR$1" && pwd -P)/ to=$(cd "$DESTDIR$2" && pwd -P)/ up=''
    while [ "${to#"$from"}" = "$to" ]; do
        from=${from%/*/}/ up=../$up
    done
    printf '%s\n' "$up${to#"$from"}"
}

quoted() {
    case $1 in
    *[!A-Za-z0-9_./,+=@%-]*) printf "'%s'\n" "$(printf '%s\n' "$1" | sed "s/'/'\\\\''/g")" ;;
    *) printf '%s\n' "$1" ;;
    esac
}

# clear_place PATH: a running program may have the old file mapped, so it is never written over.
# False when uninstalling, as that was all there was to do.
clear_place() {
    rm -f "$DESTDIR$1" || die "cannot replace $DESTDIR$1; $advice"
    [ "$action" != uninstall ] || return 1
    mkdir -p "$DESTDIR${1%/*}" || die "$advice"
    [ -w "$DESTDIR${1%/*}" ] || die "cannot write to $DESTDIR${1%/*}; $advice"
    printf '  %s\n' "$DESTDIR$1"
}

data() {
    if clear_place "$2"; then $INSTALL -m 644 "$1" "$DESTDIR$2"; fi
}

program() {
    clear_place "$2" || return 0
    if [ "$action" = install-strip ]; then set -- "$1" "$2" -s; fi
    $INSTALL ${3:+"$3"} -m 755 "$1" "$DESTDIR$2"
}

# link TARGET PATH: both absolute.
link() {
    if clear_place "$2"; then ln -s "$(relative "${2%/*}" "${1%/*}")${1##*/}" "$DESTDIR$2"; fi
}

# sed_text TEXT SPECIAL: for the right of an s command, with a backslash before SPECIAL characters.
sed_text() {
    printf '%s\n' "$1" | sed "s/[\\\\$2]/\\\\&/g" | sed 's/[\\&|]/\\&/g'
}

# pc_path PATH: for pkg-config, which can then move the prefix.
pc_path() {
    case $1 in "$PREFIX"/*) set -- "\${prefix}${1#"$PREFIX"}" ;; esac
    sed_text "$1" " #'\""
}

# template SOURCE PATH [HOOKS]
template() {
    clear_place "$2" || return 0
    # shellcheck disable=SC2016 # The variable is pkg-config's.
    if loader_finds_library; then rpath=''; else rpath=' -Wl,-rpath,${libdir}'; fi
    sed -e "s|@VERSION@|$VERSION|; s|@RPATH@|$rpath|; s|@PREFIX@|$(pc_path "$PREFIX")|" \
        -e "s|@LIBDIR@|$(pc_path "$LIBDIR")|; s|@INCLUDEDIR@|$(pc_path "$INCLUDEDIR")|" \
        -e "s|@LIBDIR_TO_INCLUDEDIR@|$(sed_text "$(relative "$LIBDIR" "$INCLUDEDIR")" '"')|" \
        -e "s|@NAME@|$(basename "$2" .pc)|; s|@HOOKS@|${3:-}|" "$1" >"$DESTDIR$2"
}

manual() {
    folder=$MANDIR/man${1##*.}
    data "$1" "$folder/${1##*/}"
    # So that `man cprof_pause` works.
    sed -n '/^\.Nd/q; s/^\.Nm \(cprof_[a-z_]*\).*/\1/p' "$1" | while read -r name; do
        link "$folder/${1##*/}" "$folder/$name.${1##*.}"
    done
}

all_files() {
    # libcprof.so and libcprof.a are linker scripts that name the other three.
    program "$BUILD/lib/libcprof.so.1" "$LIBDIR/libcprof.so.$VERSION"
    link "$LIBDIR/libcprof.so.$VERSION" "$LIBDIR/libcprof.so.1"
    for name in libcprof.so libcprof.a libcprof-core.a cprof-hooks.o; do
        data "$BUILD/lib/$name" "$LIBDIR/$name"
    done
    data include/cprof.h "$INCLUDEDIR/cprof.h"

    # cprof-run looks for the runtime beside itself.
    program "$BUILD/bin/cprof-report" "$BINDIR/cprof-report"
    program "$BUILD/bin/cprof-run" "$LIBDIR/cprof/cprof-run"
    link "$LIBDIR/libcprof.so.1" "$LIBDIR/cprof/libcprof.so.1"
    link "$LIBDIR/cprof/cprof-run" "$BINDIR/cprof-run"

    template $here/cprof.pc.in "$LIBDIR/pkgconfig/cprof.pc" -finstrument-functions
    template $here/cprof.pc.in "$LIBDIR/pkgconfig/cprof-pg.pc" -pg
    template $here/cprof-config.cmake.in "$LIBDIR/cmake/cprof/cprof-config.cmake"
    template $here/cprof-config-version.cmake.in "$LIBDIR/cmake/cprof/cprof-config-version.cmake"

    for page in include/*.[135] runtime/*.[135] tools/*/*.[135]; do
        if [ -f "$page" ]; then manual "$page"; fi
    done
    completions=$DATADIR/bash-completion/completions
    data $here/completion.bash "$completions/cprof-report"
    link "$completions/cprof-report" "$completions/cprof-run"
}

is_system_folder() {
    case $LIBDIR in /lib | /lib64 | /usr/lib | /usr/lib64 | /lib/*-linux-* | /usr/lib/*-linux-*) ;; *) false ;; esac
}

is_in_loader_cache() {
    $LDCONFIG -v -N -X 2>/dev/null | sed -n 's|^\(/[^:]*\):.*|\1|p' | grep -qxF "$LIBDIR"
}

# The cache needs root, now or when a package made with DESTDIR is installed.
loader_finds_library() {
    is_system_folder || { is_in_loader_cache && { [ -n "$DESTDIR" ] || [ "$(id -u)" = 0 ]; }; }
}

update_loader_cache() {
    if [ -z "$DESTDIR" ] && [ "$(id -u)" = 0 ] && loader_finds_library; then
        $LDCONFIG || echo "$LDCONFIG failed: programs may not find libcprof.so.1 until it has run." >&2
    fi
}

say_how_to_use() {
    flags=''
    case $INCLUDEDIR in /usr/include | /usr/local/include) ;; *) flags=" $(quoted "-I$INCLUDEDIR")" ;; esac
    is_system_folder || [ "$LIBDIR" = /usr/local/lib ] || flags="$flags $(quoted "-L$LIBDIR")"
    loader_finds_library || flags="$flags $(quoted "-Wl,-rpath,$LIBDIR")"
    printf '\ncprof %s is installed. To profile a program:\n\n' "$VERSION"
    # shellcheck disable=SC2016 # For the user's shell.
    case :$PATH: in *:"$BINDIR":*) ;; *) printf '    export PATH=%s:"$PATH"\n' "$(quoted "$BINDIR")" ;; esac
    printf '    cc -O2 -g -finstrument-functions prog.c%s -lcprof\n    ./a.out\n    cprof-report\n' "$flags"
    loader_finds_library ||
        printf '\nFor pkg-config and CMake:\n\n    export PKG_CONFIG_PATH=%s CMAKE_PREFIX_PATH=%s\n' \
            "$(quoted "$LIBDIR/pkgconfig")" "$(quoted "$LIBDIR/cmake")"
}

PREFIX=$(absolute "${PREFIX:-/}") BINDIR=$(absolute "$BINDIR") LIBDIR=$(absolute "$LIBDIR")
INCLUDEDIR=$(absolute "$INCLUDEDIR") DATADIR=$(absolute "$DATADIR") MANDIR=$(absolute "$MANDIR")
[ -z "$DESTDIR" ] || DESTDIR=$(absolute "$DESTDIR")
advice="run it as root, or choose a place of your own: make $action PREFIX=\$HOME/.local"

if [ "$action" = uninstall ]; then
    all_files
    rmdir "$DESTDIR$LIBDIR/cprof" "$DESTDIR$LIBDIR/cmake/cprof" 2>/dev/null || true
    update_loader_cache
else
    case $LIBDIR in
    *[:,\;]*) die "$LIBDIR has a colon, comma or semicolon, at which the compiler, loader or CMake would split it; choose another PREFIX or LIBDIR" ;;
    esac
    all_files
    update_loader_cache
    [ -n "$DESTDIR" ] || say_how_to_use
fi
