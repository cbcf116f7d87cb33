# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: gcc-O0-plain-run gcc-O1-plain-run-nopie gcc-O3-plain-run-lld gcc-Os-plain-run-gold
# all-modes: clang-O2-plain-run-mold clang-Os-plain-run-nopie musl-O2-plain aarch64-O2-plain
# Even seeds put half of the functions in a library.

# shellcheck source=tests/support/counting.sh
. "$ROOT/tests/support/counting.sh"
assert_random_program 1
assert_random_program 2
if [ "$(uname -m)" = x86_64 ] && ! mode_has aarch64; then
    assert_random_program 4 -fno-plt -fcf-protection
else
    assert_random_program 4 -mbranch-protection=standard
fi
