# shellcheck shell=sh
set -e
sh tests/fuzz/dwarf.seeds.sh "$1"
$CC -O2 -Wl,-z,noseparate-code -o "$1/program" tests/programs/fib.c -Itests -D_GNU_SOURCE
printf '1000 20 first\n0x1010 0x20 JS:*second a.js:1\n' >"$1/perf-map"
# Symbols may hold any text: these give the shortening of C++ names a start.
if command -v objcopy >/dev/null; then
    objcopy --redefine-sym 'hidden=int a::f<b<c> >(d<e>, (anonymous namespace)::g) const' \
        --add-symbol 'x::operator<<(y<z>)[abi:cxx11].isra.0=.text:4,function' "$1/2" "$1/names"
fi
