# shellcheck shell=sh
# Builds and starts programs as $MODE says. A mode is words joined by hyphens, as in gcc-O2-pg-run:
# a compiler, a level of optimisation, and any of the words in use_mode.

mode_has() {
    case -$MODE- in *-$1-*) ;; *) return 1 ;; esac
}

use_compiler() {
    MODE_CC=$1 MODE_CXX=$2
}

# use_mode MODE: for a case that goes through modes by itself.
use_mode() {
    MODE=$1 MODE_FLAGS='' MODE_LINK='' MODE_RUNNER='' MODE_BUILD=$BUILD
    MODE_HOOKS=-finstrument-functions MODE_LIBRARY=-lcprof
    for _word in $(echo "$MODE" | tr - ' '); do
        case $_word in
        cc) use_compiler "$CC" "${CXX:-c++}" ;;
        gcc) use_compiler gcc g++ ;;
        clang) use_compiler clang clang++ ;;
        musl)
            use_compiler musl-gcc musl-g++
            MODE_BUILD=$BUILD/variants/musl
            ;;
        aarch64)
            use_compiler aarch64-linux-gnu-gcc aarch64-linux-gnu-g++
            MODE_BUILD=$BUILD/variants/aarch64
            # The standard way to sign a pointer is very slow to emulate.
            MODE_RUNNER='qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu'
            ;;
        portable) MODE_BUILD=$BUILD/variants/portable ;;
        sanitized) ;; # The reporter; tests/run puts it on the PATH.
        O?) MODE_FLAGS="$MODE_FLAGS -$_word" ;;
        # Tail calls and split functions would change what -pg counts.
        pg) MODE_HOOKS='-pg -fno-optimize-sibling-calls' ;;
        fentry) MODE_HOOKS='-pg -mfentry -fno-optimize-sibling-calls' ;;
        tail) MODE_HOOKS=${MODE_HOOKS% -fno-optimize-sibling-calls} ;;
        after) MODE_HOOKS=-finstrument-functions-after-inlining ;;
        plain) MODE_HOOKS='' ;;
        lean) MODE_RUNNER="env CPROF_LEAN=1 $MODE_RUNNER" ;;
        run) MODE_LIBRARY='' MODE_RUNNER="$MODE_RUNNER cprof-run" ;;
        archive) MODE_LIBRARY=-l:libcprof.a ;;
        static) MODE_LINK="$MODE_LINK -static" ;;
        staticpie) MODE_FLAGS="$MODE_FLAGS -fPIE" MODE_LINK="$MODE_LINK -static-pie" ;;
        pie) MODE_FLAGS="$MODE_FLAGS -fPIE" MODE_LINK="$MODE_LINK -pie" ;;
        nopie) MODE_FLAGS="$MODE_FLAGS -fno-pie" MODE_LINK="$MODE_LINK -no-pie" ;;
        bfd | gold | lld | mold) MODE_LINK="$MODE_LINK -fuse-ld=$_word" ;;
        lto) MODE_FLAGS="$MODE_FLAGS -flto" ;;
        *) echo "no such word in a mode: $_word" >&2 && exit 2 ;;
        esac
    done
    # glibc's static-pie start-up code crashes on a run path.
    mode_has 'static*' || MODE_LINK="$MODE_LINK -Wl,-rpath,$MODE_BUILD/lib"
}

# need_toolchain COMPILER: skips the case unless the machine has what the mode needs.
need_toolchain() {
    need "${1%% *}"
    if mode_has aarch64; then need qemu-aarch64; fi
    if [ "$MODE_BUILD" != "$BUILD" ] && [ ! -d "$MODE_BUILD/lib" ]; then
        missing "$MODE_BUILD, from make test-variants"
        finish
    fi
    if mode_has gold; then need ld.gold; fi
    if mode_has lld; then need ld.lld; fi
    if mode_has mold; then need ld.mold; fi
    if mode_has fentry && [ "$(uname -m)" != x86_64 ]; then skip '-mfentry is for x86-64'; fi
}

# compile ARGUMENTS...: the mode's compiler (for C++ if a source is *.cc), with no hooks or cprof.
compile() {
    case "$* " in
    *'.cc '* | *'.cpp '*) _compiler=$MODE_CXX ;;
    *) _compiler=$MODE_CC ;;
    esac
    need_toolchain "$_compiler"
    # shellcheck disable=SC2086 # Lists of words.
    $_compiler -g -pthread -D_GNU_SOURCE -I"$ROOT/include" -I"$ROOT/tests" $MODE_FLAGS "$@"
}

# build OUTPUT SOURCES-AND-FLAGS...: compiles with the mode's hooks and links cprof.
build() {
    # shellcheck disable=SC2086 # Lists of words.
    compile $MODE_HOOKS -o "$@" -L"$MODE_BUILD/lib" $MODE_LINK $MODE_LIBRARY
}

# program NAME [FLAGS...]: builds tests/programs/NAME.c or NAME.cc as ./NAME.
program() {
    _name=$1 _source=$PROGRAMS/$1.c
    shift
    [ -f "$_source" ] || _source=${_source}c
    build "$_name" "$_source" "$@"
}

# launch [VARIABLE=VALUE...] PROGRAM [ARGUMENTS...]: starts it as the mode says.
launch() (
    while case $1 in [A-Z]*=*) ;; *) false ;; esac; do
        export "${1?}"
        shift
    done
    # shellcheck disable=SC2086 # A list of words.
    exec $MODE_RUNNER "$@"
)

# profile [VARIABLE=VALUE...] PROGRAM [ARGUMENTS...]: launches it, asserts that it succeeds with
# nothing on stderr, and writes report.json.
profile() {
    assert_status 0 launch "$@"
    assert_empty stderr
    report
}

use_mode "$MODE"
