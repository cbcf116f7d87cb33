# shellcheck shell=sh
# modes: cc-O2
# Debug information is found wherever it was put, and what cannot be read is explained.
# shellcheck source=tests/fixtures/object/probe.sh
. "$FIXTURES/object/probe.sh"
need objcopy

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

# Anywhere in a tree and under any name, past copies that have less, loops and files that block.
mkdir -p tree/a tree/b/c
cp bare tree/a/1
objcopy --strip-debug whole tree/a/2
ln -s .. tree/a/loop
mkfifo tree/a/pipe
cp whole.debug 'tree/b/c/any näme'
assert_found bare tree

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
    assert_found compressed
    without libzstd.so.1 assert_problem compressed 'install libzstd.so.1'
else
    missing 'an objcopy with zstd'
fi

# MiniDebugInfo has only the symbols that .dynsym lacks.
if have xz; then
    ./probe symbols whole | grep -e ' hidden' -e ' exported' | cut -d ' ' -f 1-3 >symbols.expected
    objcopy --strip-debug --strip-symbol=exported --strip-symbol=another_name whole.debug mini
    xz mini
    objcopy --add-section .gnu_debugdata=mini.xz bare with-mini
    ./probe symbols with-mini | grep -e ' hidden' -e ' exported' | cut -d ' ' -f 1-3 >symbols.actual
    assert_contains symbols.actual ' hidden'
    assert_same symbols.expected symbols.actual
    assert_found with-mini flat 'by id'
    without liblzma.so.5 assert_problem with-mini 'install liblzma.so.5'
    head -c 100 mini.xz >cut.xz
    objcopy --add-section .gnu_debugdata=cut.xz bare with-cut
    assert_problem with-cut '.gnu_debugdata section is damaged'
fi

printf 'not abbreviations' >rubbish
objcopy --update-section .debug_abbrev=rubbish whole damaged
assert_problem damaged '.debug_info section is damaged'

assert_status 1 ./probe symbols rubbish
assert_contains stderr 'rubbish: not an ELF file'
mkfifo pipe
assert_status 1 ./probe symbols pipe

# dwz does not read clang's DWARF 5.
if have dwz gcc; then
    use_mode gcc-O2
    for style in '' --dwarf-5; do
        shared first "-gdwarf-$([ -n "$style" ] && echo 5 || echo 4)"
        ./probe functions first >expected
        ./probe instructions first >addresses
        ./probe frames first <addresses >frames.expected
        cp first second
        dwz $style -m common first second
        assert_found first
        ./probe frames first <addresses >frames.actual
        assert_same frames.expected frames.actual
        mv common tree/b/renamed
        assert_problem first 'common, which is missing'
        [ -n "$style" ] || assert_found first tree
        objcopy --remove-section '.debug_[!s]*' first linked
        assert_status 0 ./probe functions linked
        assert_empty stderr
        mv tree/b/renamed tree/b/common
        assert_found first tree
        cp anonymous common
        assert_problem first 'common, which is from another build'
        rm common tree/b/common
    done
fi
