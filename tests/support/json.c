/* json FILE [STEP...]: checks a JSON file (`-` is stdin) and prints parts of it, one to a line.
 *
 * Each step turns a list of values into another, starting from the whole document:
 *   a.b          that member of each; an array stands for its elements
 *   a.b=TEXT     those where it is TEXT; also a.b!=TEXT, a.b~GLOB and a.b!~GLOB
 *   @N           the Nth, from 0
 * A last step may instead be `a,b.c` (columns, between tabs), `:count`, `:sum` or `:keys`. */
#include "json_parse.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct list {
    const struct json **items;
    size_t count;
};

static const struct json *read_document(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&text, &capacity, '\0', file) : -1;
    if (length < 0) {
        fprintf(stderr, "json: %s is missing or empty\n", path);
        exit(2);
    }
    return json_parse(text, (size_t)length);
}

static void append(struct list *list, const struct json *item)
{
    bool full = (list->count & (list->count - 1)) == 0;
    if (full) {
        const struct json **items = json_allocate((2 * list->count + 1) * sizeof(struct json *));
        for (size_t i = 0; i < list->count; i++)
            items[i] = list->items[i];
        free(list->items);
        list->items = items;
    }
    list->items[list->count++] = item;
}

static void append_elements(struct list *list, const struct json *value)
{
    if (value && value->kind == JSON_ARRAY)
        for (const struct json *element = value->first_child; element; element = element->next)
            append(list, element);
    else if (value)
        append(list, value);
}

/* Follows the dotted path that `path` starts with. NULL if there is no such member. */
static const struct json *follow(const struct json *value, const char *path)
{
    while (value && value->kind == JSON_OBJECT) {
        size_t length = strcspn(path, ".,=!~");
        value = value->first_child;
        while (value && (strlen(value->key) != length || memcmp(value->key, path, length) != 0))
            value = value->next;
        if (path[length] != '.')
            return value;
        path += length + 1;
    }
    return NULL;
}

static bool satisfies(const struct json *value, const char *condition)
{
    if (!value)
        return false;
    bool negated = *condition == '!';
    const char *relation = condition + negated;
    char *text = memcpy(json_allocate(value->length + 1), value->text, value->length);
    int differs = *relation == '~' ? fnmatch(relation + 1, text, 0) : strcmp(relation + 1, text);
    free(text);
    return (differs != 0) == negated;
}

static struct list apply(struct list list, const char *step)
{
    struct list result = {0};
    const char *condition = strpbrk(step, "=!~");
    for (size_t i = 0; i < list.count; i++) {
        if (*step == '@') {
            if (i == strtoul(step + 1, NULL, 10))
                append(&result, list.items[i]);
        } else if (!condition) {
            append_elements(&result, follow(list.items[i], step));
        } else if (satisfies(follow(list.items[i], step), condition)) {
            append(&result, list.items[i]);
        }
    }
    free(list.items);
    return result;
}

static void print(const struct json *value, char terminator)
{
    if (value)
        fwrite(value->text, 1, value->length, stdout);
    putchar(terminator);
}

static void print_columns(const struct json *value, const char *paths)
{
    for (const char *comma; (comma = strchr(paths, ',')); paths = comma + 1)
        print(follow(value, paths), '\t');
    print(follow(value, paths), '\n');
}

static void print_keys(const struct json *value)
{
    for (const struct json *member = value->first_child; member; member = member->next)
        puts(member->key ? member->key : "");
}

static void print_sum(struct list list)
{
    long double sum = 0;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i]->kind == JSON_NUMBER)
            sum += strtold(list.items[i]->text, NULL);
    printf("%.*Lf\n", sum == (long double)(long long)sum ? 0 : 9, sum);
}

static bool is_ending(const char *step)
{
    return *step == ':' || (strchr(step, ',') && !strpbrk(step, "=~"));
}

static int print_list(struct list list, const char *ending)
{
    if (!ending) {
        for (size_t i = 0; i < list.count; i++)
            print(list.items[i], '\n');
    } else if (*ending != ':') {
        for (size_t i = 0; i < list.count; i++)
            print_columns(list.items[i], ending);
    } else if (strcmp(ending, ":keys") == 0) {
        for (size_t i = 0; i < list.count; i++)
            print_keys(list.items[i]);
    } else if (strcmp(ending, ":count") == 0) {
        printf("%zu\n", list.count);
    } else if (strcmp(ending, ":sum") == 0) {
        print_sum(list);
    } else {
        fprintf(stderr, "json: no such step: %s\n", ending);
        return 2;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: json FILE [STEP...]\n", stderr);
        return 2;
    }
    const struct json *document = read_document(argv[1]);
    if (argc == 2)
        return 0;
    struct list list = {0};
    append_elements(&list, document);
    const char *ending = is_ending(argv[argc - 1]) ? argv[--argc] : NULL;
    for (int i = 2; i < argc; i++)
        list = apply(list, argv[i]);
    int status = print_list(list, ending);
    free(list.items);
    return status;
}
