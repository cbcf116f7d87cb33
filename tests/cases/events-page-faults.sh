# shellcheck shell=sh
# all-modes: cc-O2 gcc-O2-pg gcc-O2-plain-run clang-O2

in_image() {
    query images "path~*/$1" "self.$2"
}

need_perf_events
# shellcheck disable=SC2086 # A list of words.
compile $MODE_HOOKS -shared -fPIC -o libtouch.so "$PROGRAMS/page_toucher.c"
# shellcheck disable=SC2086 # A list of words.
compile $MODE_HOOKS -shared -fPIC -o libcompute.so "$PROGRAMS/library.c" -DENTRY=compute -DINSIDE=leaf
program compute_and_touch -L. -ltouch -lcompute -Wl,-rpath,"$PWD"

for events in cpu,page-faults 'Page-Faults:7, cpu'; do
    profile "CPROF_EVENTS=$events" ./compute_and_touch
    assert_between faults "$(in_image libtouch.so page-faults)" 47500 52500
    assert_between 'share of faults' "$(percent "$(in_image libtouch.so page-faults)" page-faults)" 90 100
    assert_between 'share of time' "$(percent "$(in_image libcompute.so cpu)")" 60 100
    if ! mode_has plain; then
        assert_between 'faults by stack' "$(arc main touch_pages total.page-faults)" 47500 52500
    fi
done
assert_between period "$(query events name=page-faults period)" 7 7
