/* gmon.c: a gmon.out for gprof. It can describe only the code of one program, by address. */
#include "profile/files/gmon.h"
#include "export/formats.h"
#include "export/stacks.h"
#include "object/object.h"

enum { USUAL_RATE = 100, RATE_MAX = 100000 };

/* Big numbers take repeated records, so they need limits: years of calls, weeks of samples. */
static const uint64_t calls_max = 1ULL << 54, ticks_max = 1ULL << 30;

struct gmon {
    struct output *out;
    const struct profile *profile;
    const bool *shown;
    uint32_t image, event, rate;
    struct object *object;
    const struct symbol **symbols; /* By function; NULL where gprof could not name it. */
    const struct symbol *outside;  /* Stands for callers without a symbol. */
};

struct hit {
    uint32_t function;
    uint64_t address, ns;
};

static void put_little_endian(struct output *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put_char(out, (char)(value >> (8 * i)));
}

/* Of several programs, the one with the most calls, or failing that the most samples. */
static uint32_t busiest_program(const struct profile *profile)
{
    double *weights = allocate(profile->images.count, sizeof *weights);
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (function->image == NO_ID)
            continue;
        if (profile->summary.calls || !profile->events.count)
            weights[function->image] += (double)function->calls;
        else
            weights[function->image] += (double)profile_amount(profile, function->self, 0).value;
    }
    uint32_t busiest = NO_ID;
    for (uint32_t id = 0; id < profile->images.count; id++)
        if (profile->images.items[id].flags & CPROF_MODULE_PROGRAM &&
            (busiest == NO_ID || weights[id] > weights[busiest]))
            busiest = id;
    free(weights);
    return busiest;
}

/* gprof skips local symbols with a dot or a dollar sign, as clones have, and gives what is theirs
 * to the function before. It keeps some .constprop clones, but not dependably. */
static bool gprof_can_name(const struct symbol *symbol)
{
    return symbol && !symbol->plt && symbol->size >= GMON_UNIT + symbol->address % GMON_UNIT &&
           !(symbol->local && strpbrk(symbol->name, ".$"));
}

static const struct symbol *symbol_for(const struct gmon *gmon, const struct function *function)
{
    if (function->image != gmon->image || !function->has_symbol)
        return NULL;
    const struct symbol *symbol = object_symbol_at(gmon->object, function->address);
    if (!gprof_can_name(symbol) && !function->shares_name)
        symbol = object_symbol_named(gmon->object, function->symbol);
    if (!gprof_can_name(symbol) ||
        symbol->size > elf_bytes_at(object_elf(gmon->object), symbol->address).size)
        return NULL;
    return symbol;
}

/* The location's address if it is within the symbol; otherwise, as for a clone, its start. */
static uint64_t address_within(const struct gmon *gmon, const struct symbol *symbol, uint32_t id)
{
    const struct location *location = id == NO_ID ? NULL : &gmon->profile->locations.items[id];
    bool is_within = location && location->image == gmon->image &&
                     location->address - symbol->address < symbol->size - 1;
    return is_within ? location->address : symbol->address;
}

/* One record holds up to 65,535 ticks a bin. Leaves the rest in `bins`, and says if there is any.
 */
static bool put_histogram(const struct gmon *gmon, uint64_t first_unit, uint64_t *bins,
                          size_t count)
{
    static const char dimension[GMON_DIMENSION_SIZE] = {
        's', 'e', 'c', 'o', 'n', 'd', 's', [GMON_DIMENSION_SIZE - 1] = 's'};
    put_char(gmon->out, GMON_HISTOGRAM);
    put_little_endian(gmon->out, first_unit * GMON_UNIT, sizeof(uint64_t));
    put_little_endian(gmon->out, (first_unit + count) * GMON_UNIT, sizeof(uint64_t));
    put_little_endian(gmon->out, count, sizeof(uint32_t));
    put_little_endian(gmon->out, gmon->rate, sizeof(uint32_t));
    put_bytes(gmon->out, dimension, sizeof dimension);
    bool more = false;
    for (size_t i = 0; i < count; i++) {
        uint64_t ticks = bins[i] < UINT16_MAX ? bins[i] : UINT16_MAX;
        put_little_endian(gmon->out, ticks, sizeof(uint16_t));
        bins[i] -= ticks;
        more |= bins[i] > 0;
    }
    return more;
}

static uint64_t ticks_in(const struct gmon *gmon, uint64_t ns)
{
    return (uint64_t)((double)ns * gmon->rate / NS_PER_SECOND + 0.5);
}

/* Only units that lie wholly in the function, since gprof would share any other. */
static void put_function_histogram(const struct gmon *gmon, const struct hit *hits, size_t count)
{
    const struct symbol *symbol = gmon->symbols[hits->function];
    uint64_t first = (symbol->address + GMON_UNIT - 1) / GMON_UNIT;
    size_t units = (symbol->address + symbol->size) / GMON_UNIT - first;
    uint64_t *bins = allocate(units, sizeof *bins), ns = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t unit = hits[i].address / GMON_UNIT;
        /* From the running sum, so that rounding does not pile up. */
        bins[unit > first ? unit - first : 0] +=
            ticks_in(gmon, ns + hits[i].ns) - ticks_in(gmon, ns);
        ns += hits[i].ns;
    }
    while (put_histogram(gmon, first, bins, units) && !gmon->out->failure)
        continue;
    free(bins);
}

static int compare_hits(const void *left, const void *right)
{
    const struct hit *a = left, *b = right;
    return a->function != b->function ? COMPARE(a->function, b->function)
                                      : COMPARE(a->address, b->address);
}

static void put_histograms(const struct gmon *gmon)
{
    const struct profile *profile = gmon->profile;
    ARRAY(struct hit) hits = {0};
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        uint32_t function = profile->frames.items[sample->frame].function;
        const struct symbol *symbol = gmon->symbols[function];
        if (sample->event == gmon->event && symbol && gmon->shown[function])
            array_push(&hits, (struct hit){function, address_within(gmon, symbol, sample->location),
                                           sample->amount.value});
    }
    array_sort(&hits, compare_hits);
    for (size_t start = 0, end = 0; start < hits.count; start = end) {
        while (end < hits.count && hits.items[end].function == hits.items[start].function)
            end++;
        put_function_histogram(gmon, hits.items + start, end - start);
    }
    if (!hits.count) /* gprof insists on one. */
        put_histogram(gmon, gmon->outside->address / GMON_UNIT, &(uint64_t){0}, 1);
    array_free(&hits);
}

static void put_arcs(const struct gmon *gmon, const struct site *site)
{
    const struct arc *arc = &gmon->profile->arcs.items[site->arc];
    const struct symbol *callee = gmon->symbols[arc->callee];
    const struct symbol *caller = arc->caller == NO_ID ? NULL : gmon->symbols[arc->caller];
    if (!callee || !gmon->shown[arc->callee])
        return;
    uint64_t from = address_within(gmon, caller ? caller : gmon->outside, site->location) + 1;
    for (uint64_t left = site->calls, calls; left; left -= calls) {
        calls = left < UINT32_MAX ? left : UINT32_MAX;
        put_char(gmon->out, GMON_ARC);
        put_little_endian(gmon->out, from, sizeof(uint64_t));
        put_little_endian(gmon->out, callee->address, sizeof(uint64_t));
        put_little_endian(gmon->out, calls, sizeof(uint32_t));
    }
}

static uint64_t self_ns(const struct gmon *gmon, const struct function *function)
{
    return gmon->event == NO_ID ? 0
                                : profile_amount(gmon->profile, function->self, gmon->event).value;
}

static void warn_of_omissions(const struct gmon *gmon, const struct request *request)
{
    uint64_t functions = 0, calls = 0, ns = 0;
    const char *first = NULL;
    for (size_t i = 0; i < request->selection->functions.count; i++) {
        uint32_t id = request->selection->functions.items[i];
        const struct function *function = &gmon->profile->functions.items[id];
        if (gmon->symbols[id] || !(function->calls || self_ns(gmon, function)))
            continue;
        if (functions++ == 0)
            first = function->name;
        calls += function->calls;
        ns += self_ns(gmon, function);
    }
    if (!functions)
        return;
    char *message = format_string(
        "Functions left out because gprof cannot name them in %s (in libraries, or only inlined or "
        "cloned): %s, with %s calls and %s; the first is %.80s. --format gprof has them all.",
        object_path(gmon->object), count_text(functions).text, count_text(calls).text,
        duration_text((double)ns / NS_PER_SECOND).text, first);
    request->warn(message);
    free(message);
}

static uint32_t rate_of(const struct profile *profile, uint32_t event)
{
    uint64_t period = event == NO_ID ? 0 : profile->events.items[event].period;
    if (!period)
        return USUAL_RATE;
    uint64_t rate = (NS_PER_SECOND + period / 2) / period;
    return rate < 1 ? 1 : (uint32_t)(rate < RATE_MAX ? rate : RATE_MAX);
}

static bool is_too_large(const struct gmon *gmon)
{
    const struct profile *profile = gmon->profile;
    double calls = 0, ns = 0;
    for (size_t i = 0; i < profile->sites.count; i++)
        calls += (double)profile->sites.items[i].calls;
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile->samples.items[i].event == gmon->event)
            ns += (double)profile->samples.items[i].amount.value;
    return calls > (double)calls_max || ns * gmon->rate / NS_PER_SECOND > (double)ticks_max;
}

static bool find_program(struct gmon *gmon, struct error *error)
{
    gmon->image = busiest_program(gmon->profile);
    const struct image *program =
        gmon->image == NO_ID ? NULL : &gmon->profile->images.items[gmon->image];
    gmon->object = program ? program->object : NULL;
    gmon->outside = gmon->object ? object_symbol_named(gmon->object, "_start") : NULL;
    if (gprof_can_name(gmon->outside))
        return true;
    fail(error,
         "a gmon.out needs the symbols of %s, which is missing, rebuilt or stripped; name a copy "
         "that has them, or use --format gprof",
         program ? program->path : "the program");
    return false;
}

bool write_gmon(struct output *out, const struct request *request, struct error *error)
{
    const struct profile *profile = request->profile;
    struct gmon gmon = {out, profile, request->selection->function_shown,
                        .event = first_time_event(profile)};
    gmon.rate = rate_of(profile, gmon.event);
    if (!find_program(&gmon, error))
        return false;
    if (is_too_large(&gmon))
        return fail(error, "too many calls or samples for a gmon.out; use --format gprof");
    gmon.symbols = allocate(profile->functions.count, sizeof(const struct symbol *));
    for (size_t id = 0; id < profile->functions.count; id++)
        gmon.symbols[id] = symbol_for(&gmon, &profile->functions.items[id]);
    put_string(out, GMON_MAGIC);
    put_little_endian(out, GMON_VERSION, sizeof(uint32_t));
    put_repeated(out, 0, GMON_SPARE_SIZE);
    put_histograms(&gmon);
    for (size_t i = 0; i < profile->sites.count; i++)
        put_arcs(&gmon, &profile->sites.items[i]);
    warn_of_omissions(&gmon, request);
    free(gmon.symbols);
    return true;
}
