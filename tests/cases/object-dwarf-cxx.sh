# shellcheck shell=sh
# all-modes: gcc-O2 clang-O2
# The same as object-dwarf for std::sort and std::map, with discarded code and a debug file.
# shellcheck source=tests/fixtures/object/probe.sh
. "$FIXTURES/object/probe.sh"
need llvm-symbolizer objcopy

for flags in -gdwarf-4 '-gdwarf-5 -gz' '-gdwarf-4 -ffunction-sections -Wl,--gc-sections' -flto; do
    # shellcheck disable=SC2086 # A list of words.
    compile -o containers "$FIXTURES/object/containers.cc" $flags
    assert_frames_agree containers
    assert_contains containers.frames /bits/stl_algo.h:
done

objcopy --only-keep-debug containers containers.debug
objcopy --strip-all --add-gnu-debuglink=containers.debug containers bare
assert_frames_agree bare
assert_same containers.frames bare.frames
