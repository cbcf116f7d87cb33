# shellcheck shell=sh
# modes: cc-O2 cc-O2-pg
# all-modes: EVERY cc-O2-sanitized

program deep_recursion
profile ./deep_recursion
assert_graph <<END
- main 1 1
- climber 1 1000001
climber descend 1 1000000
descend descend 999999 999999
END
assert_equal rows "$(query functions 'name~descend*' :count)" 1
# Under an emulator the walks of so deep a stack take a good part of the time, and are overhead.
if mode_has aarch64; then least=0.07; else least=0.14; fi
assert_between 'total time' "$(figure descend total.cpu)" $least 10
assert_between 'total percent' "$(percent "$(figure descend total.cpu)")" 0 100.001
assert_between 'time after coming back' "$(figure climber self.cpu)" 0.008 0.06
assert_between 'bytes in the profile' "$(($(wc -c <cprof.out)))" 1 2000000
