# shellcheck shell=sh
# all-modes: cc-O2 cc-O2-sanitized
# --annotate takes globs; it and --function take every name as a table shows it; -I takes a list.
mkdir left right
for side in left right; do
    cat >$side/part.cc <<END
static int helper(int n) { return n + 1; /* in $side */ }
int parse_$side(int n) { return helper(n); }
END
done
cat >main.cc <<'END'
int parse_left(int), parse_right(int);
template <class A, class B> struct AContainerWithALongName { static int get(int n) { return n; } };
template <int N> struct AnArgumentWithALongName {};
template <int N> using Long = AContainerWithALongName<AnArgumentWithALongName<0>, AnArgumentWithALongName<N>>;
struct Number { int operator*(int n) { return n; } int operator+(int n) { return n; } };
int main()
{
    Number number;
    return parse_left(-1) + parse_right(-1) + Long<1>::get(0) + Long<2>::get(0) + Long<3>::get(0) +
           number * 0 + (number + 0);
}
END
build program main.cc left/part.cc right/part.cc
profile CPROF_HZ=0 ./program

annotated() {
    report --annotate "$@"
    query annotation function | uniq | grep -c ''
}

assert_equal 'a glob' "$(annotated 'parse_*')" 2
assert_equal 'a glob and --top' "$(annotated 'parse_*' --sort name --function 'parse*' --top 1)" 1
assert_equal 'a name that looks like a glob' "$(annotated 'operator*')" 1
assert_status 0 cprof-report --annotate 'help?r'
assert_contains stdout 'in left'
assert_contains stdout 'in right'
assert_status 1 cprof-report --annotate 'absent*'
assert_contains stderr 'matches "absent*"'
assert_status 1 cprof-report --annotate helper
assert_contains stderr 'is ambiguous'

cprof-report -b | sed -n 's/^ *[0-9][0-9]*  *[0-9][0-9]*  //p' >labels
assert_equal labels "$(grep -c '' labels)" 10
assert_contains labels 'left/part.cc:1)'
assert_contains labels '...'
while read -r label; do
    assert_equal "--annotate $label" "$(annotated "$label")" 1
    for option in --annotate --disassemble; do
        cprof-report $option "$label" >text
        assert_contains text "of $label"
    done
    cprof-report -b --function "$label" | sed -n 's/^ *[0-9][0-9]*  *[0-9][0-9]*  //p' >rows
    case $label in
    *\**) assert_contains rows "$label" ;; # It is a glob too.
    *) assert_equal "--function $label" "$(cat rows)" "$label" ;;
    esac
done <labels

mkdir one two 'a:b'
mv left one
mv right two
assert_status 0 cprof-report -I one::two --annotate 'helper*'
assert_empty stderr
assert_contains stdout 'in left'
assert_contains stdout 'in right'
mv one/left 'a:b'
assert_status 0 cprof-report -Ia:b --annotate 'helper*'
assert_contains stdout 'in left'
