# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2 clang-O2 aarch64-O2 cc-O1-sanitized
# With -gsplit-dwarf, every instruction has the frames that it has without, from .dwo or .dwp files.
# shellcheck source=tests/fixtures/object/probe.sh
. "$FIXTURES/object/probe.sh"

# library FLAGS...: two units, so that the second one's tables do not start at offset 0.
library() {
    rm -rf objects moved lib.so*
    mkdir objects moved
    compile -c -fPIC -ffunction-sections "$@" "$FIXTURES/object/tiny.c" -o objects/one.o
    compile -c -fPIC -Dexported=second -Danother_name=third -Dinner=inner2 -D'alias(name)=unused' \
        "$@" "$FIXTURES/object/tiny.c" -o objects/two.o
    compile -shared objects/one.o objects/two.o -o lib.so
}

# assert_frames FILE [DEBUG-DIR]
assert_frames() {
    assert_found "$@"
    ./probe frames "$@" <addresses >frames.actual
    assert_same frames.expected frames.actual
}

for version in 4 5; do
    library -gdwarf-$version
    ./probe functions lib.so >expected
    ./probe instructions lib.so | cut -d ' ' -f 1 >addresses
    ./probe frames lib.so <addresses >frames.expected
    assert_contains frames.expected ' inner '
    assert_contains frames.expected ' inner2 '

    for flags in -gz -gdwarf64 ''; do
        library -gdwarf-$version -gsplit-dwarf $flags
        assert_frames lib.so
    done

    mv objects moved/elsewhere
    assert_problem lib.so 'objects/one.dwo is missing'
    assert_frames lib.so moved

    # GNU dwp does not know version 5.
    for packer in llvm-dwp $([ $version = 5 ] || mode_has aarch64 || echo dwp); do
        have "$packer" || continue
        "$packer" -o lib.so.dwp moved/elsewhere/*.dwo
        assert_frames lib.so
        mkdir -p packed/deep
        mv lib.so.dwp packed/deep
        assert_frames lib.so packed
    done

    cp moved/elsewhere/two.dwo one.dwo
    assert_problem lib.so 'one.dwo is from another build'
    rm one.dwo
done

# C++, whose types can have units of their own in the same file.
mode_has sanitized && finish
mode_has gcc || mode_has clang || finish
for version in 4 5; do
    set -- "$FIXTURES/object/containers.cc" -gdwarf-$version -o containers
    compile "$@"
    ./probe functions containers >expected
    ./probe instructions containers | cut -d ' ' -f 1 >addresses
    ./probe frames containers <addresses >frames.expected
    assert_contains frames.expected /bits/stl_algo.h:
    compile "$@" -gsplit-dwarf -fdebug-types-section
    assert_frames containers
done
