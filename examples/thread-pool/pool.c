/* A pool of threads checksums the blocks of a backup, and a small header for each. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

enum { THREADS = 4, BLOCKS = 60000, BLOCK_SIZE = 2048, HEADER_SIZE = 16 };

static atomic_uint next_block;
static uint32_t checksums[BLOCKS];

static void build_crc_table(uint32_t table[256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        table[byte] = crc;
    }
}

static uint32_t crc32(const uint8_t *bytes, size_t size)
{
    uint32_t table[256], crc = UINT32_MAX;
    build_crc_table(table);
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    return ~crc;
}

static void read_block(uint32_t number, uint8_t block[BLOCK_SIZE])
{
    for (uint32_t i = 0; i < BLOCK_SIZE; i++)
        block[i] = (uint8_t)((number + i) * 2654435761U >> 24);
}

static uint32_t check_header(const uint8_t *block)
{
    return crc32(block, HEADER_SIZE);
}

static uint32_t check_body(const uint8_t *block)
{
    return crc32(block + HEADER_SIZE, BLOCK_SIZE - HEADER_SIZE);
}

static void *worker(void *unused)
{
    uint8_t block[BLOCK_SIZE];
    for (uint32_t number = next_block++; number < BLOCKS; number = next_block++) {
        read_block(number, block);
        checksums[number] = check_header(block) ^ check_body(block);
    }
    return unused;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, worker, NULL) != 0)
            return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    uint32_t sum = 0;
    for (int i = 0; i < BLOCKS; i++)
        sum += checksums[i];
    printf("%d blocks, checksum %08x\n", BLOCKS, sum);
    return 0;
}
