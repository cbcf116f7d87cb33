/* A process that ends while its profile is being read was running, as of those bytes. */
#include "profile/files/process_writer.h"
#include "support/unit.h"

static struct {
    _Alignas(CPROF_RECORD_ALIGN) struct cprof_file_header header;
    struct cprof_record record;
    struct cprof_process process;
} start = {.header = {.version = CPROF_FORMAT_VERSION, .used = sizeof start},
           .record = {.tag = CPROF_TAG_PROCESS,
                      .size = sizeof start - sizeof start.header,
                      .item_size = sizeof start.process,
                      .count = 1},
           .process = {.pid = 7, .start_ns = 1000, .state = CPROF_STATE_STARTED}};

static void save(void)
{
    FILE *out = fopen("cprof.out", "w");
    CHECK(out && fwrite(&start, sizeof start, 1, out) == 1 && fclose(out) == 0);
}

int main(void)
{
    memcpy(start.header.magic, CPROF_MAGIC, CPROF_MAGIC_SIZE);
    save();
    struct profile_file file;
    struct error error;
    CHECK(profile_file_open(&file, "cprof.out", &error));
    CHECK(!writer_is_running(&file, false, 0));

    start.process.state = CPROF_STATE_EXITED;
    save();
    CHECK(writer_is_running(&file, false, 0));

    start.process.start_ns++; /* Another run has replaced it. */
    save();
    CHECK(!writer_is_running(&file, false, 0));
    profile_file_close(&file);
    return unit_finish();
}
