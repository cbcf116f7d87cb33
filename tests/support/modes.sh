# shellcheck shell=sh
# The matrix: groups of modes that a case can name in its `# modes:` and `# all-modes:` lines.
# toolchain.sh says what the words of a mode mean.

# The whole matrix, for MATRIX=1: each word of a mode is tried by itself.
matrix_group() {
    case $1 in
    INSTRUMENT) echo gcc-O0 gcc-O2 clang-O0 clang-O2 clang-O2-after gcc-O2-run ;;
    PG) echo gcc-O0-pg gcc-O2-pg clang-O0-pg clang-O2-pg gcc-O2-fentry gcc-O2-pg-run gcc-O2-pg-tail ;;
    LEAN) echo gcc-O2-pg-lean gcc-O2-fentry-lean clang-O2-pg-lean-run ;;
    STATIC) echo gcc-O2-static gcc-O2-staticpie gcc-O2-pg-static gcc-O2-archive ;;
    LINKERS) echo gcc-O2-nopie gcc-O2-gold gcc-O2-lld gcc-O2-pg-nopie-gold clang-O2-pg-lld gcc-O2-mold ;;
    PORTABLE) echo gcc-O2-portable gcc-O2-pg-portable ;;
    MUSL) echo musl-O2 musl-O2-static ;;
    AARCH64) echo aarch64-O2 aarch64-O2-pg ;;
    SHARED) expand_modes 'INSTRUMENT PG PORTABLE' ;;
    EVERY) expand_modes 'SHARED STATIC LINKERS MUSL AARCH64' ;;
    *) echo "$1" ;;
    esac
}

# Otherwise a few modes stand for a group. They have all of its words between them, so every pair
# of a case and a word is still tried.
packed_group() {
    case $1 in
    INSTRUMENT) echo gcc-O0-run clang-O2 clang-O0-after ;;
    PG) echo gcc-O2-pg-tail clang-O0-pg-run gcc-O2-fentry ;;
    LEAN) echo gcc-O2-fentry-lean clang-O2-pg-lean-run ;;
    STATIC) echo gcc-O2-staticpie gcc-O2-pg-static gcc-O2-archive ;;
    SHARED) echo gcc-O0-portable clang-O2 clang-O2-after-run gcc-O2-pg-tail clang-O0-pg gcc-O2-fentry ;;
    EVERY)
        echo gcc-O0-staticpie clang-O2-archive-lld clang-O2-after-run gcc-O2-pg-tail-mold \
            clang-O0-pg-portable gcc-O2-fentry-nopie-gold musl-O2-static aarch64-O2 aarch64-O2-pg
        ;;
    *) matrix_group "$1" ;;
    esac
}

# expand_modes 'MODE-OR-GROUP...': a mode on each line.
expand_modes() {
    for word in $1; do
        packed_group "$word"
        if [ -n "${MATRIX:-}" ]; then matrix_group "$word"; fi
    done | tr ' ' '\n'
}

real_program() {
    readlink -f "$(command -v "$1")" || true
}

# The compiler that `cc` is another name for, if any.
case $(real_program "$CC") in
'') cc_is=cc ;;
"$(real_program gcc)") cc_is=gcc ;;
"$(real_program clang)") cc_is=clang ;;
*) cc_is=cc ;;
esac

drop_repeats() {
    awk -v compiler="$cc_is" '{ mode = $0; sub(/^cc-/, compiler "-", mode) } !seen[mode]++'
}
