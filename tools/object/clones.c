/* The suffixes by which compilers tell the copies and pieces of a function apart. */
#include "object/names.h"

#include "base/memory.h"

#include <string.h>

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

static bool is_clone_word(const char *text, size_t length, enum part_clones parts)
{
    /* Not _omp_fn, resolver or a coroutine's actor: those are functions in their own right. */
    static const char *const words[] = {
        "isra",        "cold",   "constprop", "lto_priv", "llvm",    "localalias", "clone",
        "specialized", "__uniq", "__part",    "argprom",  "argelim", "cfi"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (is_word(text, length, words[i]))
            return true;
    return parts == PARTS_FOLDED && is_word(text, length, "part");
}

char *strip_clone_suffixes(const char *symbol, enum part_clones parts)
{
    char *stripped = copy_string(symbol);
    /* Rust's legacy symbols write :: as two dots, as in core..clone..Clone. */
    const char *last_part = symbol;
    for (const char *dots; (dots = strstr(last_part, ".."));)
        last_part = dots + 2;
    const char *in = *last_part ? strchr(last_part + 1, '.') : NULL;
    if (!in)
        return stripped;
    char *out = stripped + (in - symbol);
    /* A number shares the fate of the word before it. Straight after the name, it tells apart
     * nested functions, or statics under link-time optimisation. */
    for (bool dropping = true; *in;) {
        const size_t length = strcspn(in + 1, ".");
        if (!length || strspn(in + 1, "0123456789") < length)
            dropping = is_clone_word(in + 1, length, parts);
        if (!dropping)
            out = mempcpy(out, in, length + 1);
        in += length + 1;
    }
    *out = '\0';
    return stripped;
}
