# shellcheck shell=sh
# A profile's stacks, by pattern.

# fold [OPTIONS]: writes the file `folded`, with a line `OUTER;...;INNER VALUE` for each stack.
fold() {
    cprof-report --format=folded "$@" >folded 2>folded.notes
}

# stacks_like EXTENDED-REGEX: the sum over the stacks that it matches whole.
stacks_like() {
    grep -E "^($1) [0-9]+\$" folded | awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

# assert_reached FUNCTION EXTENDED-REGEX: it is on some stack, always below callers like that.
assert_reached() {
    _all=$(stacks_like "(.*;)?$1(;.*)?")
    assert_between "stacks with $1" "$_all" 1 1e18
    assert_equal "those that begin $2$1, in: $(cat folded)" "$(stacks_like "$2$1(;.*)?")" "$_all"
}
