/* The state machine that turns a line program into rows. */
#include "object/dwarf/line_table.h"

#include "object/dwarf/constants.h"
#include "object/dwarf/ranges.h"

struct line_machine {
    struct line_table *table;
    uint64_t address;
    struct line_row row;

    /* A row's extent is known only when the next one comes. */
    bool in_sequence, discarded;
    uint64_t pending_address;
    struct line_row pending;
};

static struct line_machine start_sequence(struct line_table *table)
{
    return (struct line_machine){.table = table, .row = {.file = 1, .line = 1}};
}

/* Of several rows at one address, only the last covers any code. */
static void emit_row(struct line_machine *machine)
{
    struct line_table *table = machine->table;
    if (!machine->in_sequence) {
        machine->in_sequence = true;
        machine->discarded |= is_discarded(machine->address);
    } else if (!machine->discarded && machine->address > machine->pending_address) {
        range_index_add(&table->by_address, machine->pending_address, machine->address,
                        (uint32_t)table->rows.count);
        array_push(&table->rows, machine->pending);
    }
    machine->pending_address = machine->address;
    machine->pending = machine->row;
}

static void run_extended_opcode(struct line_machine *machine, struct cursor *program)
{
    struct cursor in = read_span(program, read_uleb128(program));
    const uint64_t opcode = cursor_uint(&in, 1);
    if (opcode == DW_LNE_end_sequence) {
        emit_row(machine);
        *machine = start_sequence(machine->table);
    } else if (opcode == DW_LNE_set_address) {
        machine->address = cursor_uint(&in, cursor_left(&in));
        machine->discarded |= is_discarded(machine->address);
    }
}

static void advance(struct line_machine *machine, uint64_t instructions)
{
    machine->address += instructions * machine->table->instruction_size;
}

static void run_opcode(struct line_machine *machine, struct cursor *in)
{
    const struct line_table *table = machine->table;
    const unsigned opcode = (unsigned)cursor_uint(in, 1);
    if (opcode >= table->opcode_base) {
        const unsigned special = opcode - table->opcode_base;
        advance(machine, special / table->line_range);
        machine->row.line += (uint32_t)table->line_base + special % table->line_range;
        emit_row(machine);
        return;
    }
    switch (opcode) {
    case DW_LNS_extended:
        run_extended_opcode(machine, in);
        break;
    case DW_LNS_copy:
        emit_row(machine);
        break;
    case DW_LNS_advance_pc:
        advance(machine, read_uleb128(in));
        break;
    case DW_LNS_advance_line:
        machine->row.line += (uint32_t)read_sleb128(in);
        break;
    case DW_LNS_set_file:
        machine->row.file = (uint32_t)read_uleb128(in);
        break;
    case DW_LNS_const_add_pc:
        advance(machine, (255U - table->opcode_base) / table->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->address += cursor_uint(in, 2);
        break;
    default:
        for (unsigned i = 0; i < table->operand_counts[opcode - 1]; i++)
            read_uleb128(in);
    }
}

const struct line_table *unit_line_rows(struct unit *unit)
{
    struct line_table *table = unit_line_header(unit);
    struct cursor in = table->program;
    table->program = (struct cursor){0};
    if (!cursor_left(&in) || !debug_spend(&unit->file->sections, 4 * cursor_left(&in)))
        return table;
    struct line_machine machine = start_sequence(table);
    while (cursor_left(&in))
        run_opcode(&machine, &in);
    if (in.overrun)
        debug_corrupt(&unit->file->sections, DEBUG_LINE, unit->line_program.number);
    range_index_finish(&table->by_address);
    return table;
}
