/* Clone suffixes, demangling, matching and shortening. */
#include "object/names.h"
#include "base/memory.h"
#include "support/unit.h"

static void check_new(char *actual, const char *expected)
{
    CHECK_STRING(actual, expected);
    free(actual);
}

static void test_clones(void)
{
    check_new(strip_clone_suffixes("f.isra.0.cold", PARTS_FOLDED), "f");
    check_new(strip_clone_suffixes("f.part.0.constprop.12", PARTS_FOLDED), "f");
    check_new(strip_clone_suffixes("f.part.0.constprop.12", PARTS_KEPT), "f.part.0");
    check_new(strip_clone_suffixes("f.lto_priv.0", PARTS_KEPT), "f");
    check_new(strip_clone_suffixes("_ZL1fv.llvm.1234567", PARTS_KEPT), "_ZL1fv");
    check_new(strip_clone_suffixes("main._omp_fn.1.cold", PARTS_FOLDED), "main._omp_fn.1");
    check_new(strip_clone_suffixes("runtime.colder", PARTS_FOLDED), "runtime.colder");
    check_new(strip_clone_suffixes(".cold", PARTS_FOLDED), ".cold");
}

static void test_demangling(void)
{
    check_new(demangle("f"), "f");
    check_new(demangle("_Z!"), "_Z!");
    if (demangler_was_missed())
        return;
    check_new(demangle("_ZN4shop5priceEi"), "shop::price(int)");

    /* Each argument is a pair of the one before: 2^35 names in all. */
    char bomb[512] = "_Z1f1A1BIS_S_E";
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        snprintf(bomb + strlen(bomb), 16, "S0_IS%c_S%c_E", *digit, *digit);
    check_new(demangle(bomb), bomb);
    check_new(demangle("_Z1f1AS_S_S_S_S_S_S_S_S_"), "f(A, A, A, A, A, A, A, A, A, A)");
}

static void test_matching(void)
{
    const char *name =
        "int shop::Cart<long>::add<char>(std::pair<int, char>&, void (*)(int)) const";
    CHECK(name_matches(name, "add"));
    CHECK(name_matches(name, "Cart::add"));
    CHECK(name_matches(name, "shop::Cart<long>::add<char>"));
    CHECK(name_matches(name, "add<char>(std::pair<int,char> &, void(*)(int))"));
    CHECK(name_matches(name, "shop::Cart<...>::add<...>(...) [char]"));
    CHECK(!name_matches(name, "shop::Cart<...>::add<...>(...) [double]"));
    CHECK(!name_matches(name, "dd"));
    CHECK(!name_matches(name, "Cart"));
    CHECK(!name_matches(name, "const"));
    CHECK(!name_matches(name, "add(int)"));
    CHECK(!name_matches(name, ""));
    CHECK(name_matches("A::operator()(int)", "operator()"));
    CHECK(name_matches("bool operator< <int>(A<int>, A<int>)", "operator<"));
    CHECK(name_matches("(anonymous namespace)::label[abi:cxx11](int)", "label"));
    CHECK(!name_matches("main::{lambda(int)#1}::operator()(int) const", "main"));
}

static void check_shortened(const char *const *names, const char *const *expected, size_t count)
{
    char **shortened = shorten_names(names, count, 24);
    for (size_t i = 0; i < count; i++)
        check_new(shortened[i], expected[i]);
    free((void *)shortened);
}

static void test_shortening(void)
{
    const char *const names[] = {
        "a_long_name_from_c_which_stays_whole",
        "f<int>(int)",
        "void sort<Iterator<int*>, Less<int> >(Iterator<int*>)",
        "void sort<Iterator<double*>, Less<double> >(Iterator<double*>)",
        "void sort<Iterator<int*>, Less<int> >(Iterator<int*>)",
        "Box<Pair<int, long>, Less<int> >::operator<<(int)",
        "unsigned long get<long>(Map<long, Vector<long> >&)",
    };
    const char *const expected[] = {
        names[0],
        names[1],
        "sort<...>(Iterator<...>) [int]",
        "sort<...>(Iterator<...>) [double]",
        "sort<...>(Iterator<...>) [int]",
        "Box<...>::operator<<(...)",
        "get<long>(Map<...>&)",
    };
    check_shortened(names, expected, COUNT_OF(names));

    const char *const rust[] = {
        "<core::iter::Enumerate<core::slice::Iter<fn(u8) -> u8>> as core::iter::Iterator>::next",
        "<alloc::collections::Node<alloc::string::String>>::find::<u64>"};
    const char *const brief[] = {"<Enumerate<...> as Iterator>::next", "<Node<...>>::find::<u64>"};
    check_shortened(rust, brief, COUNT_OF(rust));

    const char *const alike[] = {
        "a_rather_long_name(char*, char*, int*)", "a_rather_long_name(char*, char*, int**)",
        "a_rather_long_name(char*, char*, int***)", "a_rather_long_name(...)"};
    const char *const numbered[] = {"a_rather_long_name(...) #2", "a_rather_long_name(...) #3",
                                    "a_rather_long_name(...) #4", alike[3]};
    check_shortened(alike, numbered, COUNT_OF(alike));
}

/* Names as the demanglers of libstdc++ and LLVM write them. */
static void test_wrapping_return_types(void)
{
    static const char *const wrapped[] = {
        "int (*get<int>(int))(int)",
        "int (&get<int>(int)) [3][4]",
        "int (&&get<int>(int)) [3]",
        "int (*get<int>(int)) [30]",
        "int (Box<int, long>::*get<int>(int))(int) const",
        "int(Box::*get<int>(int)) [3]",
        "int ((anonymous namespace)::Box::*get<int>(int))(int)",
        "int (main::{lambda()#1}::operator()() const::Box::*get<int>(int))(int)",
        "int (* Box::*get<int>(int))(int)",
        "int (*(*get<int>(int))(char))(int)",
        "int (* (&get<int>(int)) [3])(int)",
        "int (* constget<int>(int))(int)",
        "int (* const&get<int>(int))(int) noexcept",
        "char* (*get<int>(int))(void (*)(std::byte))",
        "decltype (*{parm#1}) (*get<int>(int))(int)",
        "Box<((1)>(2))> (*get<int>(int))(int)",
    };
    for (size_t i = 0; i < COUNT_OF(wrapped); i++) {
        check_shortened(&wrapped[i], &(const char *){"get<int>(int)"}, 1);
        check_new(name_without_arguments(wrapped[i]), "get<int>");
        CHECK(name_matches(wrapped[i], "get"));
        CHECK(name_matches(wrapped[i], "get<...>(...)"));
        CHECK(!name_matches(wrapped[i], "int"));
    }
    CHECK(name_matches(wrapped[0], "int(*get<int>(int)) (int)"));

    static const char *const pairs[][2] = {
        {"int (A::*A::get<int>(int) const)(int) const", "A::get<int>(int) const"},
        {"int (*A::operator()<int>(int))(int)", "A::operator()<int>(int)"},
        {"int (&A::operator*<int>(int)) [3]", "A::operator*<int>(int)"},
        {"int (*constant<int>(int))(int)", "constant<int>(int)"},
        {"int (*get<Pair<int, long> >(Pair<int, long>))(int)", "get<...>(Pair<...>)"},
        {"decltype (*{parm#1}) get<int>(int)", "get<int>(int)"},
        {"A::operator int (A::*)(long)() const", "A::operator int (A::*)(...)() const"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        check_shortened(&pairs[i][0], &pairs[i][1], 1);
        CHECK(name_matches(pairs[i][0], pairs[i][1]));
    }

    static const char *const others[] = {"f(int (*)(int))", "f(int A::*)", "int (*f<int>(int)",
                                         "(*)", "int (*f<int>(int))(int)::Local::g(int)"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        check_new(unwrap_name(others[i]), others[i]);
}

int main(void)
{
    test_clones();
    test_demangling();
    test_matching();
    test_shortening();
    test_wrapping_return_types();
    return unit_finish();
}
