# shellcheck shell=sh
# modes: cc-O2
# all-modes: clang-O1 clang-O2 clang-Os clang-O2-portable

program merged_hooks
profile ./merged_hooks
assert_graph <<END
- main 1 2001
main pick 1000 2000
pick red 400 400
pick green 400 400
pick blue 200 200
END
