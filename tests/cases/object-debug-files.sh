# shellcheck shell=sh
# modes: cc-O2
# Debug information is found wherever it was put, and what cannot be read is explained.
# shellcheck source=tests/fixtures/object/probe.sh
. "$FIXTURES/object/probe.sh"
need objcopy

# assert_found FILE [DEBUG-DIR]
assert_found() {
    assert_status 0 ./probe functions "$@"
    assert_empty stderr
    assert_same expected stdout
}

# assert_problem FILE TEXT: symbols survive.
assert_problem() {
    assert_status 0 ./probe functions "$1"
    assert_contains stderr "$2"
    ./probe symbols "$1" >listed 2>/dev/null
    assert_contains listed ' exported '
}

shared whole -Wl,--build-id=0xc0ffee42
./probe functions whole >expected
assert_contains expected tiny.c:14

objcopy --only-keep-debug whole whole.debug
objcopy --strip-all whole bare
./probe functions bare >found
assert_empty found
mkdir -p 'by id/.build-id/c0' flat
cp whole.debug 'by id/.build-id/c0/ffee42.debug'
assert_found bare 'by id'
cp whole flat/bare
assert_found bare flat

# With no build-id, the link's checksum decides.
shared anonymous -Wl,--build-id=none
objcopy --only-keep-debug anonymous linked.debug
objcopy --strip-all --add-gnu-debuglink=linked.debug anonymous linked
assert_found linked
mkdir .debug
mv linked.debug .debug
assert_found linked
mv .debug/linked.debug flat
assert_found linked flat
cp whole.debug linked.debug
assert_problem linked 'linked.debug is from another build'
assert_empty stdout

for style in zlib-gabi zlib-gnu; do
    objcopy --compress-debug-sections=$style whole compressed
    assert_found compressed
done
if objcopy --compress-debug-sections=zstd whole compressed 2>/dev/null; then
    assert_problem compressed zstd
else
    missing 'an objcopy with zstd'
fi

shared split -gsplit-dwarf
assert_problem split -gsplit-dwarf
printf 'not abbreviations' >rubbish
objcopy --update-section .debug_abbrev=rubbish whole damaged
assert_problem damaged '.debug_info section is damaged'

assert_status 1 ./probe symbols rubbish
assert_contains stderr 'rubbish: not an ELF file'
mkfifo pipe
assert_status 1 ./probe symbols pipe

if have dwz; then
    shared first -gdwarf-4
    cp first second
    dwz -m common first second
    assert_found first
    rm common
    assert_problem first 'common, which is missing'
fi
