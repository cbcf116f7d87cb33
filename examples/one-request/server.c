/* A shop's server: a few threads each answer requests for an item's price, as they arrive. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WORKERS = 4, REQUESTS_EACH = 250, ITEMS = 100, LOOKUPS_PER_REFRESH = 200 };

static pthread_mutex_t prices_lock = PTHREAD_MUTEX_INITIALIZER;
static int prices[ITEMS];
static unsigned lookups;

/* Stands for the network: a client's next request, or a round trip to a database. */
static void wait_for_packet(long microseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = microseconds * 1000}, NULL);
}

static int query_price(int item)
{
    wait_for_packet(400);
    return 199 + item * 37 % 900;
}

static void refresh_prices(void)
{
    for (int item = 0; item < ITEMS; item++)
        prices[item] = query_price(item);
}

static int look_up_price(int item)
{
    pthread_mutex_lock(&prices_lock);
    if (lookups++ % LOOKUPS_PER_REFRESH == 0)
        refresh_prices();
    const int price = prices[item];
    pthread_mutex_unlock(&prices_lock);
    return price;
}

static int handle_request(int item, char *page, size_t size)
{
    return snprintf(page, size, "<tr><td>Item %d<td>%d cents\n", item, look_up_price(item));
}

static void *serve(void *bytes_sent)
{
    char page[64];
    for (int request = 0; request < REQUESTS_EACH; request++) {
        wait_for_packet(1000);
        *(long *)bytes_sent += handle_request(request % ITEMS, page, sizeof page);
    }
    return NULL;
}

int main(void)
{
    pthread_t workers[WORKERS];
    long bytes_sent[WORKERS] = {0}, all_bytes = 0;
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&workers[i], NULL, serve, &bytes_sent[i]) != 0)
            return EXIT_FAILURE;
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(workers[i], NULL);
        all_bytes += bytes_sent[i];
    }
    printf("%d requests, %ld bytes\n", WORKERS * REQUESTS_EACH, all_bytes);
    return 0;
}
