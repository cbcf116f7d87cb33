# shellcheck shell=sh
# modes: cc-O2-plain-run
# The user cannot rebuild a system library, and its aliases are not functions that were folded.

cat >opens.c <<'END'
#define _FILE_OFFSET_BITS 64
#include <stdio.h>
int main(void) { return !fopen("opens.c", "r"); }
END
build opens opens.c
profile CPROF_COUNT=1 ./opens
assert_equal calls "$(query functions 'name~*fopen*' calls :sum)" 1
assert_equal 'notes of folding' "$(query notes code=folded :count)" 0
