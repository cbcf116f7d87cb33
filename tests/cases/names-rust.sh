# shellcheck shell=sh
# Rust's symbols, in both manglings, get readable names that options accept.
need c++filt
cat >rust.c <<'END'
#define RUST(name, symbol) void name(void) __asm__("\"" symbol "\""); void name(void) {}
RUST(legacy, "_ZN1a6shapes13Grid$LT$T$GT$4burn17h0123456789abcdefE")
RUST(trait, "_ZN43_$LT$a..P$u20$as$u20$core..clone..Clone$GT$5clone17h0123456789abcdefE.llvm.42")
RUST(v0, "_RNvMNtCs1234_1a6shapesINtB2_4GridhE4walkB4_")
void _RunLoop(void) {}
int main(void) { legacy(), trait(), v0(), _RunLoop(); }
END
# clang quotes a symbol by itself.
if $CC --version | grep -q clang; then sed -i 's/"\\""//g' rust.c; fi
build rust rust.c
profile ./rust
counts calls >actual
sort >expected <<'END'
<a::P as core::clone::Clone>::clone 1
<a::shapes::Grid<u8>>::walk 1
_RunLoop 1
a::shapes::Grid<T>::burn 1
main 1
END
assert_same expected actual
for name in walk burn clone '<a::P as core::clone::Clone>::clone' '_RNv*'; do
    report --function "$name"
    assert_equal "rows for $name" "$(query functions :count)" 1
done

report --no-demangle
assert_equal 'as it is' "$(figure _RNvMNtCs1234_1a6shapesINtB2_4GridhE4walkB4_ calls)" 1
reporter=$(command -v cprof-report)
PATH=/nowhere "$reporter" --format json >report.json
assert_contains report.json 'Rust names are left mangled'
