/* A shop's server renders order pages. Only one request is profiled, after the others warm it up.
 */
#include <cprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { REQUESTS = 3, PROFILED_REQUEST = 2, ITEMS = 100, ROW_SIZE = 64 };

/* Stands for a round trip to a database. */
static int query_price(int item)
{
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return 199 + item * 37 % 900;
}

static void load_order(int prices[ITEMS])
{
    for (int item = 0; item < ITEMS; item++)
        prices[item] = query_price(item);
}

static char *append(char *page, const char *row)
{
    size_t size = (page ? strlen(page) : 0) + strlen(row) + 1;
    char *longer = malloc(size);
    if (!longer)
        abort();
    snprintf(longer, size, "%s%s", page ? page : "", row);
    free(page);
    return longer;
}

static char *render_page(const int prices[ITEMS])
{
    char *page = NULL, row[ROW_SIZE];
    for (int item = 0; item < ITEMS; item++) {
        snprintf(row, sizeof row, "<tr><td>Item %3d<td>%4d cents\n", item, prices[item]);
        page = append(page, row);
    }
    return page;
}

static size_t handle_request(void)
{
    int prices[ITEMS];
    load_order(prices);
    char *page = render_page(prices);
    size_t size = strlen(page);
    free(page);
    return size;
}

int main(void)
{
    cprof_pause();
    for (int request = 1; request <= REQUESTS; request++) {
        if (request == PROFILED_REQUEST)
            cprof_resume();
        size_t size = handle_request();
        cprof_pause();
        printf("request %d: %zu bytes\n", request, size);
    }
    return 0;
}
