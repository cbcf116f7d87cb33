#include "report/progress.h"
#include <stdint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 500, REDRAW_MS = 100 };

static int64_t due_ms;
static int shown_width;

void progress_show(size_t files_done, size_t files)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
    if (!due_ms)
        due_ms = now_ms + PATIENCE_MS;
    if (now_ms < due_ms || !isatty(STDERR_FILENO))
        return;
    due_ms = now_ms + REDRAW_MS;
    int width = fprintf(stderr, "\rReading profiles: %zu of %zu ", files_done, files);
    shown_width = width > shown_width ? width : shown_width;
}

void progress_clear(void)
{
    if (shown_width)
        (void)fprintf(stderr, "\r%*s\r", shown_width, "");
    shown_width = 0;
}
