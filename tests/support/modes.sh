# shellcheck shell=sh
# The matrix: groups of modes that a case can name in its `# modes:` and `# all-modes:` lines.
# toolchain.sh says what the words of a mode mean.

mode_group() {
    case $1 in
    INSTRUMENT) echo gcc-O0 gcc-O2 clang-O0 clang-O2 clang-O2-after gcc-O2-run ;;
    PG) echo gcc-O0-pg gcc-O2-pg clang-O0-pg clang-O2-pg gcc-O2-fentry gcc-O2-pg-run ;;
    LEAN) echo gcc-O2-pg-lean gcc-O2-fentry-lean clang-O2-pg-lean-run ;;
    STATIC) echo gcc-O2-static gcc-O2-staticpie gcc-O2-pg-static gcc-O2-archive ;;
    LINKERS) echo gcc-O2-nopie gcc-O2-gold gcc-O2-lld gcc-O2-pg-nopie-gold clang-O2-pg-lld gcc-O2-mold ;;
    PORTABLE) echo gcc-O2-portable gcc-O2-pg-portable ;;
    MUSL) echo musl-O2 musl-O2-static ;;
    AARCH64) echo aarch64-O2 aarch64-O2-pg ;;
    SHARED) expand_modes 'INSTRUMENT PG PORTABLE' ;;
    NATIVE) expand_modes 'SHARED STATIC LINKERS MUSL' ;;
    EVERY) expand_modes 'NATIVE AARCH64' ;;
    *) echo "$1" ;;
    esac
}

# expand_modes 'MODE-OR-GROUP...': each mode once.
expand_modes() {
    for word in $1; do mode_group "$word"; done | tr ' ' '\n' | awk '!seen[$0]++'
}
