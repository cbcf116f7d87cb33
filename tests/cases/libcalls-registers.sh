# shellcheck shell=sh
# modes: cc-O2-plain-run
# all-modes: clang-O2-plain-run gcc-O2 aarch64-O2-plain aarch64-O2

program held_imports -fno-plt -fPIC
# CPROF_COUNT moves the instructions at each entry, and a load may be among them.
for count in 0 1; do
    profile CPROF_LIBCALLS=1 CPROF_COUNT=$count ./held_imports
    assert_equal 'in a loop' "$(arc in_loop getpid calls)" 3000
    assert_equal 'in turns' "$(arc in_turns getuid calls) $(arc in_turns geteuid calls)" '2000 1000'
    assert_equal 'around an exception' "$(arc until_thrown getppid calls)" 3001
    assert_equal 'in last place' "$(arc ends_in_call getpgrp calls)" 3000
done

# On x86-64 a register that is also used as a value is left alone.
if mode_has aarch64 || [ "$(uname -m)" = aarch64 ]; then
    assert_equal 'also a value' "$(figure getgid calls) $(figure getegid calls)" '3000 3000'
else
    assert_note libcalls-lost
fi
