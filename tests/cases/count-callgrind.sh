# shellcheck shell=sh
# all-modes: gcc-O0-plain-run gcc-O2-plain-run-nopie-gold gcc-O3-plain-run-lto
# all-modes: clang-O1-plain-run-mold clang-O2-plain-run-lld

need valgrind
# shellcheck source=tests/support/counting.sh
. "$ROOT/tests/support/counting.sh"

# To callgrind a jump to a cold part, or to a function's own first byte, is a call. So a part is
# folded into its function here, and a function's calls of itself are compared only at -O0.
normalize() {
    sed -E 's/\.(isra|constprop|cold|lto_priv|llvm|localalias)(\.[0-9]+)?//g' |
        awk -v all="$(mode_has O0 && echo 1)" '
        NR == FNR { own[$1]; next }
        $1 in own && $2 in own && ($1 != $2 || all) { calls[$1 " " $2] += $3 }
        END { for (arc in calls) print arc, calls[arc] }' names - | sort
}

# assert_like_callgrind PROGRAM LEAST-ARCS
assert_like_callgrind() {
    valgrind -q --tool=callgrind --demangle=no --separate-recs=1 --compress-strings=no \
        --callgrind-out-file=callgrind.out "./$1" >expected 2>&1
    assert_status 0 launch CPROF_COUNT=1 "./$1"
    cat stderr stdout >actual
    assert_same expected actual
    report
    # One name for each address: aliases, and the start-up code without unwind tables, are left out.
    nm "$1" | awk '$2 ~ /^[tTW]$/ && $3 !~ /tm_clones|frame_dummy|__do_global/ { n[$1]++; name[$1] = $3 }
        END { for (at in n) if (n[at] == 1) print name[at] }' |
        sed -E 's/\.(isra|constprop|cold|lto_priv|llvm|localalias)(\.[0-9]+)?//g' >all-names
    { echo none && query functions calls_exact=false symbol; } >bounds
    grep -Fvx -f bounds all-names >names
    awk '/^fn=/ { caller = substr($0, 4) } /^cfn=/ { callee = substr($0, 5) }
        /^calls=/ { print caller, callee, substr($1, 7) }' callgrind.out | normalize >arcs.expected
    { query functions id,symbol && echo && query arcs calls!=null calls!=0 caller,callee,calls; } |
        awk -F '\t' 'NF == 0 { in_arcs = 1 } !in_arcs { name[$1] = $2; next }
            NF { print name[$1], name[$2], $3 }' | normalize >arcs.actual
    assert_same arcs.expected arcs.actual
    assert_between "arcs of $1" "$(wc -l <arcs.actual)" "$2" 10000
}

$CC -o generate "$PROGRAMS/count_generate.c"
./generate 3 | sed 's/30000/9000/' >random.c
if [ "$(uname -m)" = x86_64 ]; then marks=-fcf-protection; else marks=-mbranch-protection=standard; fi
build random -gdwarf-4 -w $marks random.c
assert_like_callgrind random 200
program count_classes -gdwarf-4 -fno-plt
assert_like_callgrind count_classes 5
