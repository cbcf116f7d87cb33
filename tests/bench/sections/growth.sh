# shellcheck shell=sh disable=SC2034,SC2154
# Threads that come and go, and a plugin that does, must not make the profile grow with the run.

# serve THREADS
serve() {
    workload requests "$1 threads in turn" "$1" "$1"
    known request "$1"
    run_each gcc-instrument
}

serve 200
few_bytes=$(bytes gcc-instrument) few_memory=$(memory gcc-instrument)
serve 2000
target 'Size of the profile' "$(bytes gcc-instrument) / 1e6" '<=' 16 MB
target "Size ÷ 200 threads'" "$(bytes gcc-instrument) / $few_bytes" '<=' 1.5
target "Memory ÷ 200 threads'" "$(memory gcc-instrument) / $few_memory" '<=' 1.5

mkdir "$work/plugin"
echo 'int add_one(int x) { return x + 1; }' | gcc -xc -O2 -pg -shared -fPIC -o "$work/plugin/1.so" -

# reload TIMES: without samples, which would still be meeting new places in the loader.
reload() {
    workload libraries "a plugin loaded $1 times" "$1" "../../plugin $1 again"
    known add_one "$1"
    export CPROF_HZ=0
    run_each gcc-pg
    unset CPROF_HZ
}

reload 8000
few_bytes=$(bytes gcc-pg) few_seconds=$(cpu gcc-pg)
reload 80000
target "Size ÷ 8,000 loads'" "$(bytes gcc-pg) / $few_bytes" '<=' 2
target "Time ÷ 8,000 loads'" "$(cpu gcc-pg) / $few_seconds" '<=' 12
