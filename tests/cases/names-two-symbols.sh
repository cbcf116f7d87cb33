# shellcheck shell=sh
# modes: clang-O2
# One function with a bare and a mangled symbol is not two that were folded.

cat >both.cc <<'END'
extern "C" {
__attribute__((noinline, used)) static void note(int) { __asm__ volatile(""); }
}
int main() { note(1); }
END
build both both.cc
profile ./both
assert_equal calls "$(query functions 'name~note*' calls)" 1
assert_equal 'notes of folding' "$(query notes code=folded :count)" 0
