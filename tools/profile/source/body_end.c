#include "profile/source/body_end.h"

#include <string.h>
#include <strings.h>

enum { FARTHEST_END = 5000, LONGEST_HEADING = 50 };

static bool closes_function(const char *text, size_t function_indent, bool is_first_line)
{
    const size_t indent = strspn(text, " ");
    if (is_first_line)
        return strchr(text, '{') && strrchr(text, '}') > strrchr(text, '{');
    return indent <= function_indent && text[indent] == '}';
}

/* A function that a macro defines has no braces of its own. */
static bool opens_brace(struct source_cache *sources, const char *file, uint32_t first)
{
    const char *text;
    for (uint32_t line = first;
         line - first < LONGEST_HEADING && (text = source_text(sources, file, line)); line++) {
        if (strchr(text, '{'))
            return true;
        if (!*text || text[strlen(text) - 1] == ';')
            return false;
    }
    return false;
}

static uint32_t closing_brace(struct source_cache *sources, const char *file, uint32_t first,
                              uint32_t last_known)
{
    const size_t indent = strspn(source_text(sources, file, first), " ");
    if (!opens_brace(sources, file, first))
        return last_known;
    const char *text;
    for (uint32_t line = last_known;
         line - last_known < FARTHEST_END && (text = source_text(sources, file, line)); line++)
        if (closes_function(text, indent, line == first))
            return line;
    return last_known;
}

static bool is_fortran(const char *file)
{
    static const char *const suffixes[] = {".f",   ".for", ".ftn", ".fpp", ".f77",
                                           ".f90", ".f95", ".f03", ".f08", ".f18"};
    const char *suffix = strrchr(file, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i]) == 0)
            return true;
    return false;
}

/* Takes a keyword, in any letter case, and the spaces after it, which Fortran does not require. */
static bool take_keyword(const char **text, const char *keyword)
{
    if (strncasecmp(*text, keyword, strlen(keyword)) != 0)
        return false;
    *text += strlen(keyword);
    *text += strspn(*text, " ");
    return true;
}

static bool ends_statement(const char *rest)
{
    return !*rest || *rest == '!' || *rest == ';';
}

enum statement { STATEMENT_OTHER, ENDS_ROUTINE, OPENS_INTERFACE, ENDS_INTERFACE };

/* A routine's own statements end at `end`, or at `contains`, which other routines follow. */
static enum statement classify_statement(const char *text)
{
    static const char *const routines[] = {"subroutine", "function", "program", "procedure"};
    text += strspn(text, " 0123456789"); /* A label. */
    if (take_keyword(&text, "contains"))
        return ends_statement(text) ? ENDS_ROUTINE : STATEMENT_OTHER;
    if (text[strcspn(text, "=(!")] == '=') /* As in: end = 1 */
        return STATEMENT_OTHER;
    take_keyword(&text, "abstract");
    if (take_keyword(&text, "interface"))
        return *text == '(' || *text == '_' ? STATEMENT_OTHER : OPENS_INTERFACE;
    if (!take_keyword(&text, "end"))
        return STATEMENT_OTHER;
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (take_keyword(&text, routines[i]))
            return ENDS_ROUTINE;
    return ends_statement(text)               ? ENDS_ROUTINE
           : take_keyword(&text, "interface") ? ENDS_INTERFACE
                                              : STATEMENT_OTHER;
}

static uint32_t fortran_end(struct source_cache *sources, const char *file, uint32_t first,
                            uint32_t last_known)
{
    uint32_t interfaces = 0; /* Their `end`s are those of other routines' declarations. */
    const char *text;
    for (uint32_t line = first + 1;
         line < (uint64_t)last_known + FARTHEST_END && (text = source_text(sources, file, line));
         line++) {
        const enum statement statement = classify_statement(text);
        interfaces += statement == OPENS_INTERFACE;
        interfaces -= statement == ENDS_INTERFACE && interfaces;
        if (statement == ENDS_ROUTINE && !interfaces)
            return line > last_known ? line : last_known;
    }
    return last_known;
}

uint32_t last_body_line(struct source_cache *sources, const char *file, uint32_t first,
                        uint32_t last_known)
{
    return is_fortran(file) ? fortran_end(sources, file, first, last_known)
                            : closing_brace(sources, file, first, last_known);
}
