# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-static gcc-O2-portable musl-O2

program undisturbed
for setting in CPROF_HZ=250 CPROF_HZ=10000 CPROF_EVENTS=cpu,wall; do
    echo "$setting"
    assert_status 0 launch $setting ./undisturbed
    report
    assert_equal calls "$(arc alternates keeps_errno calls)" 120
    assert_between samples "$(query events name=cpu samples)" 5 1000000
done
