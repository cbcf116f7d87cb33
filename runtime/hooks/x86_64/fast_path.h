/* fast_path.h: what the x86-64 hooks share. Each macro does what a function in count/ does. */
#pragma once
#include "arch/x86_64/registers.h"
#include "stack/hook_layout.h"
/* clang-format off */
#ifdef __ASSEMBLER__

/* A member of the thread's struct fast_state, given its offset from the thread pointer. */
#define STATE(member, offset) %fs:STATE_##member(offset)

.macro load_offset link_member, offset, unattached
    mov stub_page + \link_member(%rip), \offset
    test \offset, \offset
    jz \unattached
.endm

/* Holds the lane, which was free. A handler may have changed the top since that was read. */
.macro hold offset, spare, spare32
    mov %rsp, \spare
    shr $HOLDER_SHIFT, \spare
    or $HOLDER_MARK, \spare32
    mov \spare32, STATE(HOLDER, \offset)
.endm

/* stack_top_or_marker, once the lane is held. */
.macro reload_top offset, top, top16
    mov STATE(STACK, \offset), \top
    mov STACK_TOP(\top), \top
    mov STATE(TOP, \offset), \top16
.endm

/* Turns a byte offset into its slot. The mask is read first, as a handler may grow the table under
 * a lean hook. */
.macro find_slot offset, slot
    and STATE(SLOT_MASK, \offset), \slot
    add STATE(SLOTS, \offset), \slot
.endm

/* Goes on with a search whose home \slot has another key, and jumps to \found or \missing. */
.macro search_overflow offset, slot, key, site, spare, found, missing
    imul $1 << SITE_SHIFT, \site, \spare
    add (%rsp), \spare
    imul $SCATTER_FACTOR, \spare, \spare
    shr $SCATTER_SHIFT, \spare
1:  cmpq $0, SLOT_TARGET(\slot)
    je \missing
    subq $1, STATE(PROBE_BUDGET, \offset)
    jl \missing
    mov \spare, \slot
    find_slot \offset, \slot
    cmp \key, SLOT_KEY(\slot)
    je \found
    add $SLOT_SIZE, \spare
    jmp 1b
.endm

/* The address of the struct function_state of \arc's callee. */
.macro find_function offset, arc, function, function32
    mov ARC_FUNCTION(\arc), \function32
    shl $FUNCTION_SHIFT, \function
    add STATE(FUNCTIONS, \offset), \function
.endm

/* For a SLOT_CHECKED target, which it turns into the arc: marks the callee active, unless it is. */
.macro check_callee offset, arc, function, function32, latest, otherwise
    sub $KIND_CHECKED, \arc
    find_function \offset, \arc, \function, \function32
    mov FUNCTION_LATEST(\function), \latest
    cmpq $0, ARC_SEQS(\latest)
    js \otherwise
    subq $1, STATE(PROBE_BUDGET, \offset)
    jl \otherwise
    mov \arc, FUNCTION_LATEST(\function)
.endm

/* copies_choose, in two parts, for a SLOT_RECURSIVE target, which they turn into the arc. The first
 * falls through with the REPEAT copy, or else goes to the second, which jumps to one of its labels. */
.macro choose_repeat arc, spare, not_known, repeat, missing
    mov COPIES_PAIR - KIND_RECURSIVE(\arc), \spare
    mov (\spare), \spare
    cmpq $0, ARC_SEQS(\spare)
    jns \not_known
\repeat:
    mov COPIES_REPEAT - KIND_RECURSIVE(\arc), \arc
    test \arc, \arc
    jz \missing
.endm

.macro choose_other offset, arc, spare, spare32, latest, chosen, repeat, missing
    mov COPIES_OUTER - KIND_RECURSIVE(\arc), \spare
    find_function \offset, \spare, \spare, \spare32
    mov FUNCTION_LATEST(\spare), \latest
    cmpq $0, ARC_SEQS(\latest)
    js 1f
    mov COPIES_OUTER - KIND_RECURSIVE(\arc), \arc
    mov \arc, FUNCTION_LATEST(\spare)
    jmp \chosen
1:  mov COPIES_OUTER - KIND_RECURSIVE(\arc), \spare
    mov ARC_CALLER(\spare), \spare32
    cmp \spare32, ARC_CALLER(\latest)
    mov COPIES_PAIR - KIND_RECURSIVE(\arc), \spare
    jne 2f
    mov \latest, (\spare)
    jmp \repeat
2:  mov COPIES_INNER - KIND_RECURSIVE(\arc), \arc
    test \arc, \arc
    jz \missing
    mov \arc, (\spare)
    jmp \chosen
.endm

/* Turns a byte offset into its slot. \table is the lane's context_table. */
.macro find_context_slot table, slot
    and CONTEXTS_MASK(\table), \slot
    add CONTEXTS_SLOTS(\table), \slot
.endm

/* context_find and context_count, for a call by \arc that is to have \frame, given its home \slot. It
 * overwrites \parent, and falls through in the commonest case. count_context_rest has the others,
 * under the same \name. */
.macro count_context path, arc, frame, table, slot, parent, parent32, name
    cmp \parent, CONTEXT_SLOT_PARENT(\slot)
    jne \name\()_not_at_home
    mov CONTEXT_SLOT_NODE(\slot), \slot
    mov ARC_FUNCTION(\arc), \parent32
    cmp \parent32, CONTEXT_FUNCTION(\slot)
    jne \name\()_overflow
\name\()_found:
    mov \slot, FRAME_CONTEXT(\frame)
.if !(\path & PATH_PAUSED)
    mov \slot, CONTEXTS_PENDING(\table)
    addq $1, (\slot)
.endif
.endm

.macro count_context_rest arc, callee, frame, table, slot, spare, spare32, name, missing
\name\()_not_at_home:
    cmpq $0, CONTEXT_SLOT_PARENT(\slot)
    je 3f
\name\()_overflow:
    imul $SCATTER_FACTOR, \callee, \slot
    add FRAME_CONTEXT - FRAME_SIZE(\frame), \slot
    imul $SCATTER_FACTOR, \slot, \slot
    shr $SCATTER_SHIFT, \slot
1:  find_context_slot \table, \slot
    mov CONTEXT_SLOT_PARENT(\slot), \spare
    test \spare, \spare
    jz 3f
    cmp \spare, FRAME_CONTEXT - FRAME_SIZE(\frame)
    jne 2f
    mov CONTEXT_SLOT_NODE(\slot), \spare
    mov CONTEXT_FUNCTION(\spare), \spare32
    cmp \spare32, ARC_FUNCTION(\arc)
    jne 2f
    mov CONTEXT_SLOT_NODE(\slot), \slot
    jmp \name\()_found
2:  sub CONTEXTS_SLOTS(\table), \slot
    add $CONTEXT_SLOT_SIZE, \slot
    jmp 1b
3:  cmpb $0, CONTEXTS_IS_FULL(\table)
    je \missing
    mov FRAME_CONTEXT - FRAME_SIZE(\frame), \slot
    or $CONTEXT_UNPLACED, \slot
    jmp \name\()_found
.endm

/* Fills a frame, opens its arc if that keeps seqs, counts the call, and frees the lane. The clock
 * moves in one instruction, since a handler's calls move it too. */
.macro push_and_count offset, arc, frame, fingerprint, position, path, keeps_seqs
    mov \arc, FRAME_ARC(\frame)
    mov \fingerprint, FRAME_FINGERPRINT(\frame)
    mov \position, FRAME_POSITION(\frame)
.if \keeps_seqs
    mov STATE(CLOCK, \offset), \fingerprint
    add \fingerprint, ARC_SEQS(\arc)
.endif
.if !(\path & PATH_PAUSED)
    addq $1, ARC_CALLS(\arc)
    subq $1, STATE(CLOCK, \offset)
.endif
    mov \frame, STATE(TOP, \offset)
.endm
#endif
