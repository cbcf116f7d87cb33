# shellcheck shell=sh disable=SC2034,SC2154
# Merges 1,000 profiles of the interpreter: copies of ten, which take long enough to make.

interpreter_workload '1,000 interpreter profiles' 1
make_program interpreter/gcc-instrument.cprof
mkdir "$race/100" "$race/1000"
all_calls=0
for run in 0 1 2 3 4 5 6 7 8 9; do
    progress "$title: making profile $run"
    run_once gcc-instrument $run
    all_calls=$((all_calls + 100 * $(figure gcc-instrument summary.calls)))
    for copy in $(seq 100); do cp "$race/gcc-instrument/cprof.out" "$race/1000/$copy.$run"; done
done
ln "$race"/1000/?.* "$race"/1000/10.* "$race/100"

time_command hundred gcc-instrument cprof-report --format cprof -o ../100.cprof ../100
time_command thousand gcc-instrument cprof-report --format cprof -o ../1000.cprof ../1000
[ "$(cprof-report --format json "$race/1000.cprof" | json - summary.calls)" = $all_calls ] ||
    wrong "$title: the merged calls are not their sum"
target 'Time to merge' "$(wall thousand)" '<' 5 s
target 'Memory ÷ that for 100' "$(memory thousand) / $(memory hundred)" '<=' 1.1
rm -r "$race/100" "$race/1000"
