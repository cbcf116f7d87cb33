# shellcheck shell=sh disable=SC2034,SC2154
# Programs of other shapes than the interpreter's: deep recursion, and codecs.

workload recursive 'deep recursion' $((20 * 387949)) 20
known fibonacci $((20 * 392835))
known ackermann $((20 * 693964))
known count_nodes $((20 * 131071))
known 'parse_(list|item)' $((20 * 400200))
race gcc-plain gcc-gprof gcc-pg gcc-empty gcc-instrument
target "-pg, added ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 1

if [ -f /usr/include/stb/stb_image.h ]; then
    workload images 'PNG and JPEG' 4 2
    known read_back 4
    race gcc-plain gcc-gprof gcc-pg gcc-empty gcc-instrument
    target "-pg, added ÷ gprof's" "$(added gcc-pg) / $(added gcc-gprof)" '<=' 1
    target "-finstrument-functions ÷ empty hooks" "$(cpu gcc-instrument) / $(cpu gcc-empty)"
else
    note "Left out: PNG and JPEG, which need libstb-dev."
fi
