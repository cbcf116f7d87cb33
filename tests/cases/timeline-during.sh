# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-plain clang-O2 gcc-O2-static musl-O2 aarch64-O2

# shows_only FUNCTION OTHER REPORT-OPTIONS...
shows_only() {
    shown=$1 other=$2
    shift 2
    echo "$*"
    report "$@"
    assert_between "$shown" "$(figure "$shown" total.cpu)" 0.09 0.14
    assert_equal calls "$(figure "$shown" calls) $(query summary.calls)" 'null null'
    # Wall time spent waiting for a processor goes to where the thread is next sampled.
    report "$@" --events cpu
    assert_equal "rows for $other" "$(query functions "name=$other" :count)" 0
}

program phases
# Under an emulator the wall sampler cannot see that a thread has slept between the phases.
if mode_has aarch64; then events=cpu; else events=cpu,wall; fi
profile CPROF_EVENTS=$events ./phases 120 snapshot
read -r since_main paused <stdout
# The profile's clock starts before main, by a while that load can stretch.
cprof-report --format json snapshot >snapshot.json
middle=$(json snapshot.json summary.wall_seconds)
assert_between 'its lead' "$(calculate "$middle - $since_main")" 0 0.1
whole=$(query events name=cpu total)
assert_between 'paused less what the program measured' \
    "$(calculate "$(query summary.paused_seconds) - $paused")" -0.05 0.001
cprof-report >text
assert_contains text 'recording paused for'

shows_only early late --during "..$middle"
assert_between 'wall time of the range' "$(calculate "$(query summary.wall_seconds) - $middle")" -0.001 0.001
before=$(query events name=cpu total)
shows_only late early --during " ${middle}s .. "
assert_between 'the two ranges less the whole' \
    "$(calculate "$before + $(query events name=cpu total) - $whole")" -0.00001 0.00001
cprof-report -o merged.cprof
shows_only late early --during "$middle.." merged.cprof
shows_only late early --during .. --since snapshot
shows_only early late --during "..$middle" --thread phases --thread 'qemu*' --events cpu

report --timeline
assert_between 'the intervals less the whole' \
    "$(calculate "$(query timeline total.cpu :sum) - $whole")" -0.00001 0.00001
cprof-report --timeline --format csv 2>/dev/null | grep -Eo 'early|late' | uniq >order
assert_equal 'leading functions in order' "$(tr '\n' ' ' <order)" 'early late '
cprof-report --timeline >text
assert_matches text '^ *[0-9.]+ +[0-9.]+ +[0-9.]+%.* early [0-9]+%'

cprof-report --during "$middle.." --latency >text
assert_contains text 'so --during has none'

report --during 1000..
assert_equal 'functions after the end' "$(query functions :count)" 0
assert_equal 'notes of a short run' "$(query notes code=too-short :count)" 0
for range in 3 2..1 a..b -1..2 1...2 nan..; do
    assert_status 2 cprof-report --during "$range"
    assert_contains stderr "bad --during '$range'"
done
profile CPROF_TIMELINE_MB=0 ./phases 20
for option in --timeline --during=0..1; do
    assert_status 1 cprof-report $option
    assert_contains stderr CPROF_TIMELINE_MB
done
