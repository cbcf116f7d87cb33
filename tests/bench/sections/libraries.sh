# shellcheck shell=sh disable=SC2034,SC2154
# Thousands of libraries. The loader's own time grows with the square of their number, so
# LIBRARIES=20000 takes several minutes.

most=${LIBRARIES:-6000}

# Two mappings each, since a process may have only 65,530.
mkdir "$work/libraries"
echo 'int add_one(int x) { return x + 1; }' |
    gcc -xc -O2 -s -shared -fPIC -Wl,-z,noseparate-code,-z,norelro -o "$work/library.so" -
# shellcheck disable=SC2016 # The new shell expands it.
(cd "$work/libraries" && seq -f %g.so "$most" | xargs -n 500 sh -c 'tee "$@" <../library.so' tee >/dev/null)

for count in 2000 "$most"; do
    workload libraries "$count libraries" "$count" "../../libraries $count"
    [ "$count" = 2000 ] || runs=1
    race gcc-plain gcc-sampled
    target "cprof-run ÷ plain" "$(cpu gcc-sampled) / $(cpu gcc-plain)" '<=' 2
done
