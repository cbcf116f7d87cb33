# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2 clang-O2 clang-O2-lld gcc-O2-gold aarch64-O2 cc-O1-sanitized
# File, line and inline chain agree with llvm-symbolizer's, in each dialect of DWARF.
# shellcheck source=tests/fixtures/object/probe.sh
. "$FIXTURES/object/probe.sh"

shared plain
assert_status 0 ./probe functions plain
assert_matches stdout '^exported /.*/tests/fixtures/object/tiny\.c:19$'
assert_matches stdout '^hidden[.a-z0-9]* /.*/tiny\.c:14$'

need llvm-symbolizer
for flags in -gdwarf-4 -gdwarf-5 '-gdwarf-4 -gz' '-gdwarf-5 -gz -ffunction-sections' -flto; do
    # shellcheck disable=SC2086 # Lists of words.
    shared dialect $flags $MODE_LINK
    assert_frames_agree dialect
done
