/* Calls libc through registers, as code built with -fno-plt does, and checks that each function
 * still has its own address. */
#include "support/process.h"

#include <dlfcn.h>

namespace
{
using query = unsigned (*)();

/* Every compiler then calls it through a register. */
template <typename function> inline __attribute__((always_inline)) function held(function address)
{
    __asm__("" : "+r"(address));
    return address;
}

volatile int rounds = 3000;
} // namespace

extern "C" {
COUNTED void in_loop()
{
    const auto ask = held(getpid);
    for (int i = 0; i < rounds; i++)
        EXPECT(ask() > 0);
}

COUNTED void in_turns()
{
    for (int i = 0; i < rounds; i++) {
        const query ask = i % 3 ? held(getuid) : held(geteuid);
        EXPECT(ask() != ~0U);
    }
}

COUNTED void throws(int turn)
{
    if (turn == rounds - 1)
        throw turn;
}

COUNTED void until_thrown()
{
    const auto ask = held(getppid);
    try {
        for (int i = 0;; i++) {
            EXPECT(ask() >= 0);
            throws(i);
        }
    } catch (int) {
        EXPECT(ask() >= 0);
    }
}

COUNTED void expect_address(void *address, const char *name)
{
    EXPECT(address == dlsym(RTLD_DEFAULT, name));
}

COUNTED void shows_afterwards()
{
    const query ask = held(getgid);
    for (int i = 0; i < rounds; i++)
        EXPECT(ask() != ~0U);
    expect_address(reinterpret_cast<void *>(ask), "getgid");
}

COUNTED void shows_when_thrown()
{
    const query ask = held(getegid);
    try {
        for (int i = 0; i < rounds; i++) {
            EXPECT(ask() != ~0U);
            throws(i);
        }
    } catch (int) {
        expect_address(reinterpret_cast<void *>(ask), "getegid");
    }
}

COUNTED int ends_in_call()
{
    return getpgrp();
}
}

int main()
{
    in_loop();
    in_turns();
    until_thrown();
    shows_afterwards();
    shows_when_thrown();
    for (int i = 0; i < rounds; i++)
        EXPECT(ends_in_call() >= 0);
    return 0;
}
