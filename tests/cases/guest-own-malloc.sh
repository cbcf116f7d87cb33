# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: clang-O2 gcc-O0 gcc-O2-run gcc-O2-pg-run gcc-O2-static gcc-O2-archive musl-O2 AARCH64

program allocator_user "$PROGRAMS/allocator.c" -fno-builtin
profile ./allocator_user
assert_equal "the program's allocations" "$(arc allocates malloc calls)" 4000
assert_equal "everyone's allocations" "$(figure carve calls)" "$(cat stdout)"
assert_equal 'their caller' "$(arc aligned_alloc carve calls)" "$(cat stdout)"
