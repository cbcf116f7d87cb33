# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY

# has_true_callers PROGRAM
has_true_callers() {
    profile "$1"
    sort stdout >expected
    graph calls >actual
    assert_same expected actual
}

program odd_frames
has_true_callers ./odd_frames

if ! mode_has pg && ! mode_has fentry; then
    echo 'Without frame pointers'
    program odd_frames -fomit-frame-pointer
    has_true_callers ./odd_frames
fi

echo 'One half with each kind of hook'
if mode_has pg || mode_has fentry; then
    compile -c -DPART=1 -finstrument-functions "$PROGRAMS/odd_frames.c"
else
    compile -c -DPART=1 -pg -fno-optimize-sibling-calls "$PROGRAMS/odd_frames.c"
fi
program odd_frames -DPART=2 odd_frames.o
has_true_callers ./odd_frames
