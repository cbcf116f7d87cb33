#!/bin/sh
# Prints a page as the bytes of a C array, with the style sheets and scripts that it names inlined.
set -eu
export LC_ALL=C

page=$1
folder=$(dirname "$page")

# inline TAG TEXT: TEXT starts with a file's name and a double quote.
inline() {
    printf '<%s>\n' "$1"
    cat "$folder/${2%%\"*}"
    printf '</%s>\n' "$1"
}

# Not piped, so that a missing file stops the build.
whole=$(
    while IFS= read -r line; do
        case $line in
        *'<link rel="stylesheet" href="'*) inline style "${line#*href=\"}" ;;
        *'<script src="'*) inline script "${line#*src=\"}" ;;
        *) printf '%s\n' "$line" ;;
        esac
    done <"$page"
)
printf '%s\n' "$whole" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
