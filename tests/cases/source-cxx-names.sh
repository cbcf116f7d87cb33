# shellcheck shell=sh
# all-modes: cc-O1-pg gcc-O2-pg clang-O2-after cc-O1-pg-sanitized
# C++ names are readable, short in tables, whole in JSON, and easy to type.
build containers "$FIXTURES/object/containers.cc"
profile ./containers
assert_equal overload "$(figure 'shop::price(int)' symbol)" _ZN4shop5priceEi
assert_equal 'whole names' "$(query functions 'name~*shop::tally<*>(std::map<*std::allocator<*> const&)' :count)" 2

cprof-report --flat -b --function '*tally*' >text
assert_contains text 'shop::tally<int>('
assert_contains text 'shop::tally<long>('
assert_lacks text std::allocator

assert_status 1 cprof-report --annotate price
assert_contains stderr 'shop::price(int)'
assert_contains stderr 'shop::price(double)'
assert_status 1 cprof-report --disassemble pric
assert_contains stderr 'shop::price(int)'
assert_status 0 cprof-report --annotate 'price(double)'
assert_contains stdout 'static_cast<int>(n)'
assert_status 0 cprof-report --annotate 'shop::tally<long>'
assert_contains stdout 'burn_ms(10)'
assert_status 0 cprof-report --annotate 'shop::tally<long>(...)'

report --lines
assert_between 'lines inlined from the library' "$(query lines 'inlined_from!=null' :count)" 1 10000
report --no-demangle
assert_equal mangled "$(figure _ZN4shop5priceEi calls)" 1
