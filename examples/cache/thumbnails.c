/* thumbnails.c: serves thumbnails of photographs, and keeps each one in case it is asked for again.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PHOTO_SIZE = 200000, THUMBNAIL_SIZE = 4000, BUCKETS = 256, REQUESTS = 3000 };

struct entry {
    struct entry *next;
    long photo;
    unsigned char pixels[THUMBNAIL_SIZE];
};

static struct entry *cache[BUCKETS];

static void out_of_memory(void)
{
    perror("thumbnails");
    exit(1);
}

__attribute__((noinline)) static unsigned char *decode_photo(long photo)
{
    unsigned char *pixels = malloc(PHOTO_SIZE);
    if (!pixels)
        out_of_memory();
    memset(pixels, (int)(photo % 256), PHOTO_SIZE);
    return pixels;
}

__attribute__((noinline)) static struct entry *cache_insert(long photo)
{
    struct entry *entry = malloc(sizeof *entry);
    if (!entry)
        out_of_memory();
    entry->photo = photo;
    entry->next = cache[photo % BUCKETS];
    cache[photo % BUCKETS] = entry;
    return entry;
}

__attribute__((noinline)) static const unsigned char *thumbnail(long photo)
{
    for (const struct entry *entry = cache[photo % BUCKETS]; entry; entry = entry->next)
        if (entry->photo == photo)
            return entry->pixels;
    unsigned char *pixels = decode_photo(photo);
    struct entry *entry = cache_insert(photo);
    for (size_t i = 0; i < THUMBNAIL_SIZE; i++)
        entry->pixels[i] = pixels[i * (PHOTO_SIZE / THUMBNAIL_SIZE)];
    free(pixels);
    return entry->pixels;
}

int main(void)
{
    long brightness = 0;
    /* Every third request is for the front page's photograph; the others are never repeated. */
    for (long request = 0; request < REQUESTS; request++)
        brightness += thumbnail(request % 3 ? request : 1)[0];
    printf("served %d thumbnails, of mean brightness %ld\n", REQUESTS, brightness / REQUESTS);
    return 0;
}
