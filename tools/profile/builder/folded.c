/* folded.c: functions with the same code, which a compiler or linker made one. Nothing at run time
 * tells them apart, so their row names them all. */
#include "base/output.h"
#include "object/names.h"
#include "object/object.h"
#include "profile/builder/builder_state.h"
#include "profile/source/user_code.h"

/* A constructor has several symbols, and debug information may give only a bare name. clang++ gives
 * a static function in extern "C" both a bare and a mangled one. */
static bool is_new_name(struct string_pool *seen, const char *symbol)
{
    char *name = demangle(symbol);
    bool is_new = true;
    for (size_t i = 0; is_new && i < seen->texts.count; i++) {
        const char *other = seen->texts.items[i];
        is_new = is_mangled_symbol(symbol) ? strchr(other, '(') || !name_matches(name, other)
                                           : !name_matches(other, name);
    }
    const size_t known = seen->texts.count;
    is_new = is_new && string_id(seen, name, strlen(name)) == known;
    free(name);
    return is_new;
}

static const char *folded_symbols(struct builder *builder, const struct function *function)
{
    struct name_list names = {0};
    object_folded_names(builder->profile->images.items[function->image].object, function->address,
                        &names);
    struct string_pool seen = {0};
    struct output others = {0};
    for (size_t i = 0; names.count > 1 && i <= names.count; i++) {
        char *symbol =
            strip_clone_suffixes(i ? names.items[i - 1] : function->symbol, PARTS_FOLDED);
        symbol[strcspn(symbol, is_mangled_symbol(symbol) ? "\n" : ".\n")] = '\0'; /* .localalias */
        if (is_new_name(&seen, symbol) && i)
            put_format(&others, "%s\n", symbol);
        free(symbol);
    }
    const char *symbols = others.size ? builder_text(builder, output_text(&others)) : NULL;
    output_free(&others);
    string_pool_free(&seen);
    free((void *)names.items);
    return symbols;
}

static const char *readable_names(struct builder *builder, const char *symbols)
{
    struct output names = {0};
    for (const char *at = symbols; *at; at += *at == '\n') {
        char *symbol = format_string("%.*s", (int)strcspn(at, "\n"), at);
        put_format(&names, "%s\n", builder_name(builder, builder_text(builder, symbol)));
        at += strlen(symbol);
        free(symbol);
    }
    const char *kept = builder_text(builder, output_text(&names));
    output_free(&names);
    return kept;
}

void find_folded_functions(struct builder *builder)
{
    struct profile *profile = builder->profile;
    const struct function *most_called = NULL;
    size_t counted = 0;
    for (size_t id = 0; id < profile->functions.count; id++) {
        struct function *function = &profile->functions.items[id];
        if (!function->folded_symbols && function->has_symbol && function->address &&
            function->image != NO_ID && builder->images.items[function->image].was_searched &&
            profile->images.items[function->image].object)
            function->folded_symbols = folded_symbols(builder, function);
        if (!function->folded_symbols)
            continue;
        function->folded_names = readable_names(builder, function->folded_symbols);
        /* The advice is of no use for these, and libc's many aliases would pass for folding. */
        if (is_system_function(profile, function))
            continue;
        counted += function->calls > 0;
        if (function->calls > (most_called ? most_called->calls : 0))
            most_called = function;
    }
    if (most_called)
        profile_note(
            profile, "folded",
            "Functions with the same code were folded into one, as %.200s and %.*s were, so "
            "the figures of %zu counted %s are those of several. To keep them apart, "
            "compile with gcc's -fno-ipa-icf and link without --icf.",
            most_called->name, (int)strcspn(most_called->folded_names, "\n"),
            most_called->folded_names, counted, counted == 1 ? "row" : "rows");
}
