# shellcheck shell=sh
# assert_decodes MACHINE OBJDUMP FILE LEAST: the runtime's decoder agrees with objdump on every
# instruction of the file, of which there are at least LEAST.
assert_decodes() {
    [ -x "decode-$1" ] || $CC -O1 -D_GNU_SOURCE "-DFOR_$1" -o "decode-$1" \
        "$ROOT/tests/support/decode.c" "$ROOT/runtime/arch/$1/decode.c"
    "$2" -d -w -z "$3" | "./decode-$1" >verdict
    read -r _agreed _differed <verdict
    assert_equal "instructions of $3 that differ" "$_differed" 0
    assert_between "instructions of $3" "$_agreed" "$4" 1e9
}
