# shellcheck shell=sh
# modes: cc-O2
# The C library has every encoding that compilers use, VEX and EVEX among them.

need objdump
# shellcheck source=tests/support/decoder.sh
. "$ROOT/tests/support/decoder.sh"
assert_decodes "$(uname -m)" objdump "$($CC -print-file-name=libc.so.6)" 100000

[ "$(uname -m)" = x86_64 ] || finish
compile -c -o rare.o "$FIXTURES/count/rare_instructions.s"
assert_decodes x86_64 objdump rare.o 40
