# shellcheck shell=sh disable=SC2034,SC2154
# Thousands of libraries. The loader's own time grows with the square of their number.

# Two mappings each, since a process may have only 65,530.
mkdir "$work/libraries"
echo 'int add_one(int x) { return x + 1; }' |
    gcc -xc -O2 -s -shared -fPIC -Wl,-z,noseparate-code,-z,norelro -o "$work/library.so" -
# shellcheck disable=SC2016 # The new shell expands it.
(cd "$work/libraries" && seq -f %g.so 20000 | xargs -n 500 sh -c 'tee "$@" <../library.so' tee >/dev/null)

for count in 2000 20000; do
    workload libraries "$count libraries" $count "../../libraries $count"
    [ $count = 2000 ] || runs=1
    race gcc-plain gcc-sampled
    target "cprof-run ÷ plain" "$(cpu gcc-sampled) / $(cpu gcc-plain)" '<=' 2
done
