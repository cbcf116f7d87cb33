# shellcheck shell=sh
# For cases that compare what another program reads from an export with report.json. Tables are
# sorted lines of a name, a tab and a number; rows whose number is zero or unknown are left out.

# expected FIELD [FACTOR]: a table of each function's figure, times the factor.
expected() {
    query functions "name,$1" | awk -F '\t' -v factor="${2:-1}" '
        $2 != "null" && $2 != 0 { printf "%s\t%.0f\n", $1, $2 * factor }' | sort
}

# assert_near EXPECTED-FILE ACTUAL-FILE SLACK: for a format that rounds. A missing row is 0.
assert_near() {
    assert_equal "rows of $2 that differ by more than $3" "$(awk -F '\t' -v slack="$3" '
        { gap[$1] += NR == FNR ? $2 : -$2 }
        END { for (name in gap) if (gap[name] ^ 2 > slack ^ 2) print name, gap[name] }' "$1" "$2")" ''
}

# assert_table WHAT FIELD FACTOR [SLACK]: the standard input, once sorted, is that table, and not empty.
assert_table() {
    sort >"$1.actual"
    expected "$2" "$3" >"$1.expected"
    assert "$1 has rows" test -s "$1.expected"
    if [ $# -gt 3 ]; then
        assert_near "$1.expected" "$1.actual" "$4"
    else
        assert_same "$1.expected" "$1.actual"
    fi
}

# counted: keeps the rows of a table that are of functions with calls.
counted() {
    query functions calls!=null name >counted.names
    awk -F '\t' 'NR == FNR { counted[$0]; next } $1 in counted' counted.names -
}

# hooked: keeps the rows of a table that are of functions with a total.
hooked() {
    query functions total.cpu!=null name >hooked.names
    awk -F '\t' 'NR == FNR { hooked[$0]; next } $1 in hooked' hooked.names -
}

# pprof_table FILE SAMPLE-TYPE COLUMN: flat is column 1 and cum is column 4.
pprof_table() {
    case $2 in cpu) _unit=ns ;; heap-bytes) _unit=B ;; *) _unit=minimum ;; esac
    go tool pprof -top -nodefraction=0 -nodecount=100000 -unit="$_unit" -sample_index="$2" "$1" |
        awk -v column="$3" '
            in_rows { value = $column + 0; sub(/^ *([^ ]+ +)([^ ]+ +)([^ ]+ +)([^ ]+ +)([^ ]+ +)/, "")
                      if (value) printf "%s\t%.0f\n", $0, value }
            $1 == "flat" { in_rows = 1 }'
}

# callgrind_table FILE OPTIONS...: of the event cpuNs.
callgrind_table() {
    _file=$1
    shift
    callgrind_annotate --auto=no --threshold=100 --show=cpuNs --show-percs=no "$@" "$_file" |
        awk 'in_rows && /^ *[1-9]/ { value = $1; gsub(/,/, "", value)
                 sub(/^[^:]*:/, ""); sub(/ \[[^[]*\]$/, ""); sub(/ \(uncounted\)$/, "")
                 printf "%s\t%s\n", $0, value }
             /file:function/ { in_rows = 1 }'
}

# gprof_calls: from a call graph in gprof's layout, a table of calls, recursive ones included.
gprof_calls() {
    awk '/^\[/ && $5 ~ /^[0-9+]+$/ && !/as a whole/ { split($5, n, "+"); all[$6] = n[1] + n[2] }
         END { for (name in all) printf "%s\t%.0f\n", name, all[name] }'
}

# gprof_self: from a flat profile in gprof's layout, a table of hundredths of a second.
gprof_self() {
    awk '$1 ~ /^[0-9]+\.[0-9]+$/ && $3 > 0 { printf "%s\t%.0f\n", $NF, 100 * $3 }'
}

# profile_awkward_names: profiles `exported` with names that are markup in some format given to its
# functions, source file and second thread. names.expected lists the functions as people see them.
profile_awkward_names() {
    _folder=$(printf '=<img src=x>"\033[31m\377,;\n')x
    mkdir "$_folder"
    cp "$PROGRAMS/exported.c" "$_folder/"
    build plain-names "$_folder/exported.c"
    objcopy --redefine-sym 'work=</script><img src=x><!--' \
        --redefine-sym "ping==1+2,\"a\";'b' &amp; \\N 7" \
        --redefine-sym "pong=$(printf 'two\nlines\r\033[2J\377')" \
        --redefine-sym 'clear=(1) é' plain-names awkward
    cat >names.expected <<'EOF'
</script><img src=x><!--
=1+2,"a";'b' &amp; \N 7
two\x0alines\x0d\x1b[2J\xff
(1) é
EOF
    profile CPROF_EVENTS=heap ./awkward "$(printf '</script>\033\n\377";')"
}
