#include "profile/source/source.h"

#include "base/output.h"
#include "base/utf8.h"
#include "object/object.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TAB_WIDTH = 8, MAX_SOURCE_BYTES = 128 << 20, MAX_LINE_BYTES = 2000 };

struct source_line {
    uint32_t offset, size;
    char *text; /* Made when first asked for. */
};

/* Compilers end a line at LF, CRLF or a lone CR. */
static void split_lines(struct source_file *file, size_t size)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *bytes = file->bytes;
    ARRAY(struct source_line) lines = {0};
    size_t at =
        strncmp(bytes, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark);
    while (at < size) {
        const size_t start = at;
        while (at < size && bytes[at] != '\n' && bytes[at] != '\r')
            at++;
        array_push(&lines, (struct source_line){(uint32_t)start, (uint32_t)(at - start), NULL});
        at += bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 1;
    }
    file->lines = lines.items;
    file->line_count = lines.count;
}

/* Returns why not, or NULL. */
static const char *read_contents(struct source_file *file, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (status.st_size > MAX_SOURCE_BYTES)
        return "it is larger than 128 MiB";
    const size_t wanted = (size_t)status.st_size;
    file->bytes = allocate(wanted + 1, 1);
    size_t size = 0;
    for (ssize_t got;
         size < wanted && (got = read(descriptor, file->bytes + size, wanted - size)) > 0;)
        size += (size_t)got;
    file->mtime_ns =
        (uint64_t)status.st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)status.st_mtim.tv_nsec;
    split_lines(file, size);
    return NULL;
}

/* Takes over `path`. */
static void try_source(struct source_file *file, char *path)
{
    const int descriptor =
        file->path ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor >= 0) {
        file->problem = read_contents(file, descriptor);
        close(descriptor);
    } else if (!file->path && errno == EACCES) {
        file->problem = "permission to read it was denied";
    }
    if (descriptor >= 0 && !file->problem)
        file->path = path;
    else
        free(path);
}

static void find_source(struct source_file *file, const char *path, struct words dirs)
{
    file->problem = "it was not found";
    /* The system's string.h has not moved, and is not the project's. */
    if (strncmp(path, "/usr/include/", strlen("/usr/include/")) == 0)
        try_source(file, copy_string(path));
    /* Which part of the path was the old root is unknown: the longest match is the likeliest. */
    for (const char *tail = path; tail && !file->path; tail = strchr(tail, '/')) {
        tail += strspn(tail, "/");
        for (size_t i = 0; i < dirs.count; i++)
            try_source(file, format_string("%s/%s", dirs.items[i], tail));
    }
    try_source(file, copy_string(path));
}

static void fetch_source(struct source_file *file, const char *path, const struct profile *profile)
{
    for (size_t i = 0; profile && i < profile->images.count && !file->path; i++) {
        struct object *object = profile->images.items[i].object;
        char *fetched = object ? object_fetch_source(object, path) : NULL;
        if (fetched) {
            try_source(file, fetched);
            file->mtime_ns = 0; /* It was asked for by build-id, so it cannot be stale. */
        }
    }
}

const struct source_file *source_open(struct source_cache *cache, const char *path)
{
    const uint32_t id = string_id(&cache->paths, path, strlen(path));
    if (id == cache->files.count) {
        struct source_file *file = allocate(1, sizeof *file);
        find_source(file, path, cache->dirs);
        fetch_source(file, path, cache->profile);
        array_push(&cache->files, file);
    }
    return cache->files.items[id];
}

/* A byte that is not part of a UTF-8 character is taken for Latin-1. */
static char *displayable_line(const char *bytes, size_t size)
{
    struct output text = {0};
    size_t at = 0;
    for (size_t column = 0; at < size && at < MAX_LINE_BYTES;) {
        const uint8_t byte = (uint8_t)bytes[at];
        uint32_t character;
        const size_t length = utf8_decode(bytes + at, size - at, &character);
        size_t width = 1;
        if (byte == '\t' || byte == '\f' || byte == '\0') {
            width = byte == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
            put_repeated(&text, ' ', width);
        } else if (length) {
            put_bytes(&text, bytes + at, length);
            width = character_width(character);
        } else {
            put_char(&text, (char)(0xc0 | byte >> 6));
            put_char(&text, (char)(0x80 | (byte & 0x3f)));
        }
        at += length ? length : 1;
        column += width;
    }
    while (text.size && text.bytes[text.size - 1] == ' ')
        text.size--;
    if (at < size)
        put_string(&text, "...");
    char *line = copy_string(output_text(&text));
    output_free(&text);
    return line;
}

const char *source_text(struct source_cache *cache, const char *path, uint32_t line)
{
    const struct source_file *file = path && line ? source_open(cache, path) : NULL;
    if (!file || line > file->line_count)
        return NULL;
    struct source_line *found = &file->lines[line - 1];
    if (!found->text)
        found->text = displayable_line(file->bytes + found->offset, found->size);
    return found->text;
}

bool source_is_newer(const struct source_file *file, const struct profile *profile, uint32_t image)
{
    if (!file->path || image == NO_ID)
        return false;
    /* As recorded by the run, since a copy of the binary is younger than its code. */
    const struct image *binary = &profile->images.items[image];
    uint64_t built = binary->file_mtime_ns;
    if (!built && binary->object)
        built = object_elf(binary->object)->mtime_ns;
    return built && file->mtime_ns > built;
}

void source_cache_free(struct source_cache *cache)
{
    for (size_t i = 0; i < cache->files.count; i++) {
        struct source_file *file = cache->files.items[i];
        for (size_t line = 0; line < file->line_count; line++)
            free(file->lines[line].text);
        free(file->lines);
        free(file->bytes);
        free(file->path);
        free(file);
    }
    array_free(&cache->files);
    string_pool_free(&cache->paths);
}
