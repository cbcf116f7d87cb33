#!/bin/sh
# Checks that includes and calls point one way: down each half's list of layers, and never round in
# a circle between files. A header and the C file of the same name count as one.
#
# usage: tests/layers.sh FOLDER OBJECT...   with the objects built from the folder, for the calls
set -eu

case $1 in
runtime) layers='hooks wrap process sources thread sample count stack unwind modules file base arch' ;;
tools) layers='report run export view profile object base' ;;
esac
top=$1
shift

includes() {
    grep -rE --include='*.[chS]' '^# *include "[^".]*/' "$top" | sed "s|^$top/||; s|:[^\"]*\"| |; s|\".*||"
}

# A symbol that one object uses and another defines.
calls() {
    nm -A -g -P "$@" | sed -E "s,^[^ ]*$top/(shared/|static/)?,,; s,\.o:,," | awk '
        $3 == "U" { used[$1 " " $2] = 1 }
        $3 ~ /^[TDBR]$/ { home[$2] = $1 }
        END { for (use in used) { split(use, part); if (part[2] in home) print part[1], home[part[2]] } }'
}

modules() {
    sed -E 's/\.[chS]( |$)/\1/g' | sort -u
}

# The runtime calls libc's own versions of the functions that wrap/ stands in front of, and the
# compiler calls base/bytes.c from anywhere.
called=$(calls "$@" | grep -v -e ' wrap/' -e ' base/bytes' | modules)
uses=$(includes | modules && echo "$called")

upward=$(echo "$uses" | awk -v layers="$layers" '
    function depth(path) { sub(/\/.*/, "", path); return path in depths ? depths[path] : 0 }
    BEGIN { for (i = split(layers, names); i; i--) depths[names[i]] = i }
    !depth($1) || !depth($2) { print $1 " uses " $2 ", and one of them is in no layer" }
    depth($2) && depth($1) > depth($2) { print $1 " uses " $2 ", which is in a higher layer" }')
# In tools/, a table's header declares its rows' functions, so only calls can show a circle.
[ "$top" = runtime ] || uses=$called
circles=$(echo "$uses" | { tsort >/dev/null; } 2>&1 || true)

[ -z "$upward$circles" ] || {
    printf '%s/:\n%s\n%s\n' "$top" "$upward" "$circles" >&2
    exit 1
}
