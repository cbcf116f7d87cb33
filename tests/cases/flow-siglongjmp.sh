# shellcheck shell=sh
# modes: cc-O2
# all-modes: cc-O2-pg EVERY
# seconds: 600

rounds=100000
if [ -n "${ALL:-}" ] && [ "$MODE" = cc-O2 ]; then rounds=1000000; fi
if mode_has aarch64 && [ -z "${MATRIX:-}" ]; then rounds=10000; fi

program siglongjmp
for stack in ordinary altstack; do
    echo "on the $stack stack"
    profile ./siglongjmp $rounds $stack
    assert_graph <<END
- main 1 $((4 * rounds + 1))
main risky $rounds $((3 * rounds))
risky handler $rounds $((2 * rounds))
handler bail_out $rounds $rounds
main recover $rounds $rounds
END
done
