// Spends 100 ms and 200 ms in two inlined instances of a template, or none if given an argument.
// gcc's debug information gives them no mangled names.
#include "support/program.h"

namespace
{
template <class Number> inline __attribute__((always_inline)) void spend(Number milliseconds)
{
    burn_ms(milliseconds);
}
} // namespace

int main(int argc, char **)
{
    spend<int>(argc > 1 ? 0 : 100);
    spend<long>(argc > 1 ? 0 : 200);
}
