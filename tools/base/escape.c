#include "base/escape.h"
#include "base/utf8.h"

enum { LONGEST_CHARACTER = 4, ESCAPED_BYTE_WIDTH = 4 };

static bool is_printable_ascii(char byte)
{
    return byte >= ' ' && byte <= '~';
}

static size_t printable_ascii_length(const char *text)
{
    size_t length = 0;
    while (is_printable_ascii(text[length]))
        length++;
    return length;
}

/* Decoding stops at the NUL, which continues no character. */
static size_t decode(const char *text, uint32_t *character)
{
    return utf8_decode(text, LONGEST_CHARACTER, character);
}

/* The length of the character that starts `text`, or 0 if its first byte must be escaped. */
static size_t safe_length(const char *text, uint32_t *character)
{
    size_t length = decode(text, character);
    return length && !character_is_control(*character) ? length : 0;
}

/* Returns the rest of the text. */
static const char *put_escaped_character(struct output *out, const char *text)
{
    uint32_t character;
    size_t length = safe_length(text, &character);
    if (length)
        put_bytes(out, text, length);
    else
        put_format(out, "\\x%02x", (uint8_t)*text);
    return text + (length ? length : 1);
}

void put_escaped(struct output *out, const char *text)
{
    while (*text) {
        size_t plain = printable_ascii_length(text);
        put_bytes(out, text, plain);
        text += plain;
        if (*text)
            text = put_escaped_character(out, text);
    }
}

size_t escaped_width(const char *text)
{
    size_t width = printable_ascii_length(text);
    for (text += width; *text;) {
        uint32_t character;
        size_t length = safe_length(text, &character);
        width += length ? character_width(character) : ESCAPED_BYTE_WIDTH;
        text += length ? length : 1;
    }
    return width;
}

char *escaped_copy(const char *text)
{
    struct output copy = {0};
    put_escaped(&copy, text);
    put_char(&copy, '\0');
    return copy.bytes;
}

void put_json_string(struct output *out, const char *text)
{
    if (!text) {
        put_string(out, "null");
        return;
    }
    put_char(out, '"');
    while (*text) {
        uint32_t character;
        size_t length = decode(text, &character);
        if (!length)
            put_format(out, "\\\\x%02x", (uint8_t)*text);
        else if (character == '"' || character == '\\')
            put_bytes(out, (char[]){'\\', *text}, 2);
        else if (character == '<' ||
                 (!is_printable_ascii(*text) && character_is_control(character)))
            put_format(out, "\\u%04x", character);
        else
            put_bytes(out, text, length);
        text += length ? length : 1;
    }
    put_char(out, '"');
}

void put_csv_field(struct output *out, const char *text)
{
    bool quoted = strpbrk(text, "\",;") != NULL; /* Some spreadsheets split at semicolons. */
    char first = text[strspn(text, " ")];
    if (quoted)
        put_char(out, '"');
    if (first && strchr("=+-@", first))
        put_char(out, '\'');
    while (*text) {
        if (*text == '"')
            put_char(out, '"');
        text = put_escaped_character(out, text);
    }
    if (quoted)
        put_char(out, '"');
}

void put_shell_word(struct output *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789%+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        put_string(out, word);
        return;
    }
    put_char(out, '\'');
    while (*word) {
        if (*word == '\'')
            put_string(out, "'\\'");
        word = put_escaped_character(out, word);
    }
    put_char(out, '\'');
}
