# shellcheck shell=sh
# modes: cc-O1
# all-modes: gcc-O1-nopie clang-O1-lld gcc-O1-gold aarch64-O1 aarch64-O1-nopie cc-O1-sanitized
# Which name an address gets, and where instructions begin.
# shellcheck source=tests/fixtures/object/probe.sh
. "$FIXTURES/object/probe.sh"

case $($MODE_CC -dumpmachine) in
x86_64*) protected='-fcf-protection -Wl,-z,ibt,-z,now' ;;
*) protected='-mbranch-protection=standard -Wl,-z,now' ;;
esac
if mode_has gold; then protected=-Wl,-z,now; fi
for flags in "$protected" ''; do
    # shellcheck disable=SC2086 # Lists of words.
    compile -o program "$FIXTURES/object/symbols.c" $flags $MODE_LINK
    ./probe symbols program >named
    assert_matches named ' work -$'
    assert_lacks named __inner_work
    assert_lacks named unsized
    assert_matches named ' private_work symbols\.c$'
    for import in getpid getppid getenv; do
        assert_matches named " (8|16|20|24) $import plt\$"
    done
done

if mode_has aarch64; then objdump=aarch64-linux-gnu-objdump; else objdump=objdump; fi
need $objdump
$objdump -d program | sed -n 's/^0*\([0-9a-f]*\) <\(get[a-z]*\)@plt>:$/\1 \2/p' | sort >expected
awk '$4 == "plt" && $3 ~ /^get/ { print $1, $3 }' named | sort >stubs
assert_same expected stubs

# The C library has most of what the instruction set offers.
library=$($MODE_CC -print-file-name=libc.so.6)
[ -f "$library" ] || library=program
./probe instructions "$library" | sort -u >ours
$objdump -dz --no-show-raw-insn "$library" | awk -F '\t' '/^ *[0-9a-f]+:\t/ {
    gsub(/[ :]/, "", $1); sub(/^((bnd|notrack|repz|cs|ds) +)+/, "", $2)
    leaves = $2 ~ /^(j[a-z]+|retq?|reta[ab]|hlt|ud2|int3|loop[a-z]*|b|b\...|br|brk|[ct]bn?z)($|[ ,])/
    print "0x" $1 (leaves ? " branch" : "") }' | sort -u >theirs
assert_between instructions "$(grep -c '' ours)" 30 10000000
comm -23 ours theirs >only-ours
assert_empty only-ours
