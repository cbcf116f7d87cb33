# shellcheck shell=sh
# modes: cc-O2
# all-modes: gcc-O2-pg gcc-O2-run gcc-O2-static musl-O2

program named_threads
profile ./named_threads
assert_equal reader "$(query threads name=reader calls)" 11
assert_equal writer "$(query threads name=writer calls)" 21
if mode_has static; then
    assert_between 'time owned up to' "$(query events name=cpu unsampled)" 0.11 0.19
else
    assert_between 'a thread without hooks' "$(figure without_hooks self.cpu)" 0.11 0.19
fi

report --thread 'writ*'
assert_graph <<END
- writer 1 21
writer leaf 20 20
END
