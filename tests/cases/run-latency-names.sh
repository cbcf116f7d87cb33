# shellcheck shell=sh
# cprof-run --latency takes C++ names as reports show them, and hands the runtime their symbols.
# modes: cc-O2

compile -o names "$PROGRAMS/latency_names.cc"

# asked OPTIONS...: the variable's items, sorted.
asked() {
    cprof-run "$@" ./names | tr , '\n' | LC_ALL=C sort | xargs
}

one=_ZN2db5Table3putEi two=_ZN2db5Table3putEil less=_ZNK2db5TableltERKS0_
assert_equal 'without arguments' "$(asked --latency db::Table::put)" "$one $two"
assert_equal 'one overload' "$(asked --latency 'db::Table::put(int, long), serve')" "$two serve"
assert_equal 'a glob' "$(asked --latency 'db::*')" "$one $two $less"
assert_equal 'an operator' "$(asked --latency 'db::Table::operator<,serve')" "$less serve"
assert_equal 'repeated' "$(asked --latency 'ser*' --latency $one)" "$one ser*"
assert_equal 'in no file yet' "$(asked --latency plugin::run)" '_ZN*6plugin3run[BEI]*'
compile -Wl,--no-as-needed -o names "$PROGRAMS/latency_names.cc"
assert_equal 'in a library' "$(asked --latency 'std::terminate()')" _ZSt9terminatev
assert_status 2 cprof-run --latency , ./names
