/* Numbers, escaping and tables: what every view is printed with. */
#include "base/escape.h"
#include "base/utf8.h"
#include "support/unit.h"
#include "view/table.h"

static bool utf8_is_valid(const char *text, size_t size)
{
    uint32_t character;
    for (size_t done = 0, length; done < size; done += length) {
        length = utf8_decode(text + done, size - done, &character);
        if (!length)
            return false;
    }
    return true;
}

static void check_written(void (*put)(struct output *, const char *), const char *text,
                          const char *expected)
{
    struct output out = {0};
    put(&out, text);
    CHECK_STRING(output_text(&out), expected);
    output_free(&out);
}

static void test_numbers(void)
{
    CHECK_STRING(count_text(0).text, "0");
    CHECK_STRING(count_text(999).text, "999");
    CHECK_STRING(count_text(1000).text, "1,000");
    CHECK_STRING(count_text(UINT64_MAX).text, "18,446,744,073,709,551,615");
    CHECK_STRING(fixed_text(1234.5, 2).text, "1,234.50");
    CHECK_STRING(fixed_text(0.004, 3).text, "0.004");
    CHECK_STRING(fixed_text(-0.04, 1).text, "0.0");
    CHECK_STRING(fixed_text(-123456.26, 1).text, "-123,456.3");
    CHECK_STRING(fixed_text(1e30, 1).text, "1e+30");
    CHECK_STRING(duration_text(0).text, "0 s");
    CHECK_STRING(duration_text(0.9996).text, "1.00 s");
    CHECK_STRING(duration_text(0.004).text, "4.00 ms");
    CHECK_STRING(duration_text(0.00009996).text, "100 us");
    CHECK_STRING(duration_text(2.5e-10).text, "0.25 ns");
    CHECK_STRING(duration_text(86400).text, "86,400 s");
    CHECK_STRING(bytes_text(1023).text, "1,023 B");
    CHECK_STRING(bytes_text(1.5 * 1024 * 1024).text, "1.50 MiB");
    CHECK_STRING(percent_text(0.99999).text, "100.0%");
}

static void test_utf8(void)
{
    static const char *const invalid[] = {
        "\x80", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\xff",
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        CHECK(!utf8_is_valid(invalid[i], strlen(invalid[i])));
    CHECK(utf8_is_valid("é€😀", strlen("é€😀")));
    CHECK_EQUAL(escaped_width("né"), 2);
    CHECK_EQUAL(escaped_width("e\xcc\x81"), 1);
    CHECK_EQUAL(escaped_width("日本"), 4);
    CHECK_EQUAL(escaped_width("a\n\xff"), 9);
}

static void test_escaping(void)
{
    check_written(put_escaped, "é\033[2J\n\xff\xc2\x9b", "é\\x1b[2J\\x0a\\xff\\xc2\\x9b");
    check_written(put_escaped, "cut \xe2\x82", "cut \\xe2\\x82");
    check_written(put_json_string, "</script>\"\\\n\xff\xe2\x80\xa8é",
                  "\"\\u003c/script>\\\"\\\\\\u000a\\\\xff\\u2028é\"");
    check_written(put_json_string, NULL, "null");
    check_written(put_csv_field, "plain", "plain");
    check_written(put_csv_field, "f(a, \"b\")", "\"f(a, \"\"b\"\")\"");
    check_written(put_csv_field, "=1+1", "'=1+1");
    check_written(put_csv_field, " @a;b", "\"' @a;b\"");
    check_written(put_shell_word, "./a.out", "./a.out");
    check_written(put_shell_word, "", "''");
    check_written(put_shell_word, "it's $x", "'it'\\''s $x'");
}

/* Whatever the bytes, what comes out is valid, has no controls, and is as wide as was said. */
static void test_random_text(void)
{
    static const char alphabet[] = "a \"\\\n\033\x7f\x80\x9b\xa8\xbf\xc2\xe2\xe6\xed\xf0\xf4\xff";
    uint64_t state = 1;
    for (int round = 0; round < 20000; round++) {
        char text[8] = {0};
        for (size_t i = 0; i + 1 < sizeof text; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            text[i] = alphabet[(state >> 33) % (sizeof alphabet - 1)];
        }
        char *once = escaped_copy(text), *twice = escaped_copy(once);
        CHECK(utf8_is_valid(once, strlen(once)) && !strpbrk(once, "\n\033\x7f"));
        CHECK_STRING(twice, once);
        CHECK_EQUAL(escaped_width(text), escaped_width(once));
        free(once);
        free(twice);
    }
}

static void check_table(struct style style, const char *expected)
{
    struct output out = {0};
    struct table table = table_start(&out, &style);
    table_add_column(&table, (struct column){"name", .key = "name", .left = true});
    table_add_column(&table, (struct column){"unknown", .key = "unknown"});
    table_add_column(&table, (struct column){"%", .key = "percent", .group = "cpu self"});
    table_add_column(&table, (struct column){"n", .key = "", .group = "cpu self"});
    while (table_next_pass(&table)) {
        cell_text(&table, "日本");
        cell_unknown(&table);
        cell_percent(&table, 1, 8);
        cell_count(&table, UINT64_MAX);
        table_end_row(&table);
        cell_text(&table, "=\033,");
        cell_unknown(&table);
        cell_unknown(&table);
        table_end_row(&table);
    }
    CHECK_STRING(output_text(&out), expected);
    output_free(&out);
}

int main(void)
{
    test_numbers();
    test_utf8();
    test_escaping();
    test_random_text();
    check_table((struct style){0}, "        ----------- cpu self ------------\n"
                                   "name        %                           n\n"
                                   "日本    12.5%  18,446,744,073,709,551,615\n"
                                   "=\\x1b,      -\n");
    check_table((struct style){.csv = true}, "name,unknown,cpu_self_percent,cpu_self\r\n"
                                             "日本,,12.5,18446744073709551615\r\n"
                                             "\"'=\\x1b,\",,,\r\n");
    return unit_finish();
}
