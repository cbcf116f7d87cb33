# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY LEAN

program stack_shapes
profile ./stack_shapes
assert_counts calls <<END
main 1
pushes_arguments 100
ten 100
allocates 100
large_frame 100
realigns 100
use 500
leaf 400
END

assert_graph <<END
- main 1 1401
main pushes_arguments 100 400
pushes_arguments ten 100 200
pushes_arguments leaf 100 100
ten leaf 100 100
main allocates 100 500
allocates use 300 300
allocates leaf 100 100
main large_frame 100 200
large_frame use 100 100
main leaf 100 100
main realigns 100 200
realigns use 100 100
END
