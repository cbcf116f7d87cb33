/* Units, line programs and inline chains, from any bytes. */
#include "fuzz.h"
#include "object/dwarf/package.h"
#include "object/object.h"

#include <string.h>

enum { MAX_LOOKUPS = 256 };

static void check_address(struct object *object, uint64_t address)
{
    const struct source_frames frames = object_frames_at(object, address);
    for (size_t i = 0; i < frames.count; i++) {
        const struct source_frame *frame = &frames.items[i];
        REQUIRE(!frame->file || !strstr(frame->file, "/./"));
        REQUIRE(!frame->function.name || strlen(frame->function.name));
    }
    struct source_function host;
    if (object_function_at(object, address, &host))
        REQUIRE(frames.count && frames.items[frames.count - 1].function.name == host.name);
}

/* As a unit's id and then the index of a .dwp file. */
static void check_package(struct bytes input)
{
    uint64_t id;
    struct bytes parts[DEBUG_SECTIONS] = {[DEBUG_INFO] = input};
    if (bytes_item(input, 0, &id, sizeof id) &&
        package_narrow(bytes_slice(input, sizeof id, input.size - sizeof id), id, parts))
        REQUIRE(!parts[DEBUG_INFO].size ||
                parts[DEBUG_INFO].data + parts[DEBUG_INFO].size <= input.data + input.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_package((struct bytes){data, size});
    struct error error;
    struct object *object = object_from_bytes((struct bytes){data, size}, "input", &error);
    if (!object)
        return 0;
    const struct line_ranges lines = object_lines_in(object, 0, UINT64_MAX);
    uint64_t addresses[MAX_LOOKUPS];
    for (size_t i = 0; i < lines.count; i++) {
        REQUIRE(lines.items[i].start < lines.items[i].end);
        REQUIRE(!i || lines.items[i - 1].end <= lines.items[i].start);
        addresses[i % MAX_LOOKUPS] = lines.items[i].start;
    }
    for (size_t i = 0; i < lines.count && i < MAX_LOOKUPS; i++)
        check_address(object, addresses[i]);
    object_close(object);
    return 0;
}
