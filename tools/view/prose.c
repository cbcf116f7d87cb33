/* prose.c: the headings and paragraphs around tables. */
#include "base/escape.h"
#include "view/table.h"

void put_wrapped(struct output *out, const struct style *style, const char *text, size_t indent)
{
    char *words = escaped_copy(text);
    char *rest = NULL;
    size_t column = indent;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        size_t width = escaped_width(word);
        if (column > indent && column + 1 + width > page_width(style)) {
            put_char(out, '\n');
            put_repeated(out, ' ', indent);
            column = indent;
        } else if (column > indent) {
            put_char(out, ' ');
            column++;
        }
        put_string(out, word);
        column += width;
    }
    put_char(out, '\n');
    free(words);
}

void print_heading(struct output *out, const struct style *style, const char *text)
{
    if (style->csv)
        return;
    put_char(out, '\n');
    put_toned(out, style, TONE_STRONG, text);
    put_string(out, "\n\n");
}

void print_paragraph(struct output *out, const struct style *style, const char *text)
{
    if (!style->csv)
        put_wrapped(out, style, text, 0);
}

void print_legend(struct output *out, const struct style *style, const char *text)
{
    if (style->csv || style->brief)
        return;
    put_char(out, '\n');
    put_wrapped(out, style, text, 0);
}
