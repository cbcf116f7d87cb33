/* disassemble.c: a function's instructions, with its samples and its source lines between. */
#include "object/names.h"
#include "profile/source/instructions.h"
#include "profile/source/line_owner.h"
#include "view/legend.h"
#include "view/line_labels.h"
#include "view/measures.h"
#include "view/views.h"

#include <inttypes.h>
#include <stdio.h>

enum { NAME_WIDTH = 50 };

struct disassemble_view {
    const struct request *request;
    struct disassembly code;
    struct line_labels labels;
    struct source_cache sources;
};

static void add_columns(struct table *table, const struct profile *profile)
{
    for (size_t event = 0; event < profile->events.count; event++) {
        char *group = event_group(table, profile, event, "self");
        const bool exact = profile->events.items[event].exact;
        const char *unit = exact ? event_column_unit(&profile->events.items[event]) : "hits";
        table_add_column(table, (struct column){"%", .key = "percent", .group = group});
        table_add_column(table,
                         (struct column){unit, .key = exact ? "" : "samples", .group = group});
        free(group);
    }
    table_add_column(table, (struct column){.title = "address", .key = "address"});
    table_add_column(table, (struct column){.title = "instruction", .key = "text", .left = true});
    table_add_column(table, (struct column){.key = "file"});
    table_add_column(table, (struct column){.key = "line"});
    table_add_column(table, (struct column){.key = "inlined_from"});
}

/* A new string. An address stands beside each of these, so two may look alike. */
static char *short_name(const char *name)
{
    char **names = shorten_names(&name, 1, NAME_WIDTH);
    char *shortened = names[0];
    free((void *)names);
    return shortened;
}

/* A new string, with the name in an operand's "<name+0x12>" shortened. */
static char *short_text(const char *text)
{
    const char *start = strstr(text, " <");
    if (!start || strlen(start) < NAME_WIDTH || start[strlen(start) - 1] != '>')
        return copy_string(text);
    char *name = copy_string(start + 2), *offset = strrchr(name, '+');
    const size_t length = offset && offset[1] == '0' ? (size_t)(offset - name) : strlen(name) - 1;
    name[length] = '\0';
    char *clone = strstr(name, " [clone ");
    if (clone)
        *clone = '\0';
    char *brief = short_name(name);
    char *result =
        format_string("%.*s <%s%s", (int)(start - text), text, brief, start + 2 + length);
    free(brief);
    free(name);
    return result;
}

static void print_symbol(struct table *table, const struct profile *profile,
                         const struct instruction *instruction)
{
    char *base = strip_clone_suffixes(instruction->symbol, PARTS_FOLDED);
    char *name = profile_demangles(profile) ? demangle(base) : copy_string(base);
    char *brief = short_name(name);
    char *heading = format_string("<%s%s> in %s:", brief, instruction->symbol + strlen(base),
                                  profile->images.items[instruction->image].name);
    table_line(table, TONE_STRONG, heading);
    free(heading);
    free(brief);
    free(name);
    free(base);
}

static void print_source_line(struct table *table, struct disassemble_view *view,
                              const struct instruction *instruction)
{
    struct output line = {0};
    put_format(&line, "%s:%u", file_label(&view->labels, instruction->file), instruction->line);
    if (instruction->inlined_from)
        put_format(&line, " (%s)", inlined_label(&view->labels, instruction->inlined_from));
    const char *text = source_text(&view->sources, instruction->file, instruction->line);
    if (text && *text)
        put_format(&line, "  %s", text + strspn(text, " "));
    table_line(table, TONE_NAME, output_text(&line));
    output_free(&line);
}

/* Says where the code goes on when it is not straight after the instruction before. */
static void print_context(struct table *table, struct disassemble_view *view, size_t index)
{
    const struct instruction *all = view->code.instructions.items, *here = &all[index];
    const struct instruction before = index ? all[index - 1] : (struct instruction){.image = NO_ID};
    const bool in_one_symbol = all[0].symbol == all[view->code.instructions.count - 1].symbol;
    const bool is_own = here->symbol && strcmp(here->symbol, view->code.symbol) == 0;
    if (here->symbol && here->symbol != before.symbol && !(in_one_symbol && is_own))
        print_symbol(table, view->request->profile, here);
    else if (index && here->symbol && here->address != before.address + before.size)
        table_line(table, TONE_FAINT, "...");
    if (here->file && here->line &&
        (here->file != before.file || here->line != before.line ||
         here->inlined_from != before.inlined_from))
        print_source_line(table, view, here);
}

static void print_instruction(struct table *table, const struct disassemble_view *view,
                              const struct instruction *instruction)
{
    const struct profile *profile = view->request->profile;
    for (size_t event = 0; event < profile->events.count; event++) {
        const struct amount self = instruction->self[event];
        if (self.value || table->style->csv) {
            const double value = (double)(int64_t)self.value;
            cell_percent(table, value, (double)(int64_t)view->code.self[event].value);
            if (value < 0)
                cell_number(table, value, fixed_text(value, 0));
            else
                cell_count(table, profile->events.items[event].exact ? self.value : self.hits);
        } else {
            table_skip_to(table, table->next_column + 2);
        }
    }
    const bool placed = instruction->image != NO_ID;
    char address[sizeof "ffffffffffffffff"];
    (void)snprintf(address, sizeof address, "%" PRIx64, instruction->address);
    table->tone = TONE_FAINT;
    cell_text(table, placed ? address : NULL);
    const char *text = placed ? instruction->text : "(samples of the stack alone)";
    char *brief = text && !table->style->csv ? short_text(text) : NULL;
    cell_text(table, brief ? brief : text);
    free(brief);
    cell_text(table, instruction->file);
    cell_id(table, instruction->line);
    cell_text(table, instruction->inlined_from);
    table_end_row(table);
}

static void print_remarks(struct output *out, struct disassemble_view *view)
{
    const struct request *request = view->request;
    if (view->code.problem) {
        char *text = format_string("The listing is not complete: %s.", view->code.problem);
        print_paragraph(out, &request->style, text);
        free(text);
    }
    struct source_warnings warnings = {0};
    for (size_t i = 0; i < view->code.instructions.count; i++) {
        const struct instruction *instruction = &view->code.instructions.items[i];
        warn_about_source(out, request, &warnings, &view->sources, instruction->file,
                          instruction->image);
    }
    finish_source_warnings(out, request, &warnings);
    start_terms(out, &request->style);
    print_term(out, &request->style, "%", "Of the function's self time.");
    print_term(
        out, &request->style, "hits",
        "Samples taken at the instruction. They often land just after the one that was slow.");
}

bool print_disassemble(struct output *out, const struct request *request, const char *name,
                       struct error *error)
{
    struct disassemble_view view = {
        request, .sources = {.dirs = request->source_dirs, .profile = request->profile}};
    const struct disassembly *code = &view.code;
    if (!disassembly_make(&view.code, request->profile, name, error))
        return false;
    for (size_t i = 0; i < code->instructions.count; i++)
        line_labels_add(&view.labels, code->instructions.items[i].file,
                        code->instructions.items[i].inlined_from);
    line_labels_finish(&view.labels);

    char *heading =
        format_string("Instructions of %s",
                      code->function == NO_ID ? code->name : request->labels[code->function]);
    print_heading(out, &request->style, heading);
    free(heading);
    struct table table = table_start(out, &request->style);
    add_columns(&table, request->profile);
    while (table_next_pass(&table))
        for (size_t i = 0; i < code->instructions.count; i++) {
            print_context(&table, &view, i);
            print_instruction(&table, &view, &code->instructions.items[i]);
        }
    print_remarks(out, &view);

    line_labels_free(&view.labels);
    source_cache_free(&view.sources);
    disassembly_free(&view.code);
    return true;
}
