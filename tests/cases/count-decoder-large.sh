# shellcheck shell=sh
# all-modes: gcc-O2
# seconds: 300

need objdump g++ python3
# shellcheck source=tests/support/decoder.sh
. "$ROOT/tests/support/decoder.sh"
for file in "$(g++ -print-file-name=libstdc++.so.6)" "$(gcc -print-file-name=libm.so.6)" \
    "$(python3 -c 'import sys; print(sys.executable)')" "$(gcc -print-prog-name=cc1)"; do
    assert_decodes "$(uname -m)" objdump "$file" 50
done

need aarch64-linux-gnu-gcc aarch64-linux-gnu-objdump
for name in libc.so.6 libstdc++.so.6; do
    assert_decodes aarch64 aarch64-linux-gnu-objdump \
        "$(aarch64-linux-gnu-gcc -print-file-name=$name)" 100000
done
