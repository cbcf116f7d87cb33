#include "sources/patch/edits.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/own_code.h"
#include "base/pages.h"
#include "sources/patch/running_code.h"
#include "sources/patch/stubs.h"

struct editor {
    const struct plan *plan;
    uintptr_t shift; /* As in struct code. */
};

static struct code code_at(const struct editor *editor, uintptr_t address)
{
    return (struct code){(uint8_t *)(address - editor->shift), editor->shift};
}

static void retarget(const struct editor *editor, uintptr_t branch, uintptr_t destination)
{
    struct code field = code_at(editor, branch - sizeof(uint32_t));
    code_put_word(&field, code_retargeted(branch, destination));
}

static void edit_calls(const struct editor *editor)
{
    const struct plan *plan = editor->plan;
    for (const struct retargeted_call *call = plan->retargeted; call; call = call->next) {
        if (survey_marked(&plan->survey, call->end - 1, MARK_MOVED))
            continue;
        retarget(editor, call->end, call->probe->stub);
        plan->image->witness = call->end;
    }
}

static void edit_exit(const struct editor *editor, const struct exit *exit)
{
    const struct survey *survey = &editor->plan->survey;
    const uintptr_t destination = exit_destination(exit);
    if (!destination || survey_marked(survey, exit->at, MARK_MOVED))
        return;
    struct code code = code_at(editor, exit->at);
    if (exit->kind == EXIT_GOT_CALL || exit->kind == EXIT_GOT_JUMP)
        code_long_branch(&code, exit->end - exit->at, exit->kind == EXIT_GOT_CALL, destination);
    else
        retarget(editor, exit->end, destination);
    if (exit->kind == EXIT_GOT_CALL)
        calls_add(survey->calls, exit->end - survey->start);
    else if (exit->probe)
        exit->probe->branch = exit->end;
    editor->plan->image->witness = exit->end;
}

static void edit_register_call(const struct editor *editor, const struct register_call *call)
{
    if (survey_marked(&editor->plan->survey, call->at, MARK_MOVED))
        return;
    struct code code = code_at(editor, call->at);
    register_call_put(call, &code);
    editor->plan->image->witness = call->end;
}

static void edit_window(const struct editor *editor, const struct window *window)
{
    struct code start = code_at(editor, window->start), jump = code_at(editor, window->jump);
    if (window->ends_in_call)
        code_long_branch(&jump, window->end - window->start, true, window->stub);
    else
        code_jump(&jump, window->stub);
    if (window->ends_in_call)
        calls_remove(editor->plan->survey.calls, window->end - editor->plan->survey.start);
    if (window->jump != window->start)
        code_short_jump(&start, window->jump);
    editor->plan->image->witness = code_address(&jump);
}

/* The image may be libc, and unable to run: nothing here calls out. */
static void edit(const struct plan *plan, uintptr_t shift)
{
    const struct editor editor = {plan, shift};
    edit_calls(&editor);
    for (size_t i = 0; i < plan->survey.exit_count; i++)
        edit_exit(&editor, &plan->survey.exits[i]);
    for (const struct register_call *call = plan->register_calls.first; call; call = call->next)
        edit_register_call(&editor, call);
    for (const struct window *window = plan->windows.first; window; window = window->next)
        edit_window(&editor, window);
}

static int protect_code(const struct dl_phdr_info *listed, int protection)
{
    int result = 0;
    for (size_t i = 0; result == 0 && i < listed->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &listed->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        const struct address_range pages =
            pages_around(listed->dlpi_addr + segment->p_vaddr, segment->p_filesz);
        result = (int)sys(SYS_mprotect, pages.start, pages.end - pages.start, protection);
        /* SELinux may refuse to run a file's changed pages, though it runs a copy of them. */
        uint8_t *copy = result != 0 && protection & PROT_EXEC ? running_code_copy(pages) : NULL;
        if (copy)
            result = running_code_replace(pages, copy);
    }
    return result;
}

/* For an image that the runtime is linked into, and so is running at this moment. */
static int edit_copy(const struct plan *plan)
{
    const struct survey *survey = &plan->survey;
    const size_t size = survey->end - survey->start;
    const struct address_range pages = pages_around(survey->start, size);
    uint8_t *copy =
        survey_bytes_at(survey, survey->start, PF_X) == size ? running_code_copy(pages) : NULL;
    if (!copy)
        return -ENOMEM;
    edit(plan, pages.start - (uintptr_t)copy);
    return running_code_replace(pages, copy);
}

int edits_apply(const struct plan *plan)
{
    if (survey_holds(&plan->survey, own_code().start))
        return edit_copy(plan);
    const int result = protect_code(plan->survey.image, PROT_READ | PROT_WRITE);
    /* Nearly every page will be copied, which costs less when asked for at once. */
    if (result == 0 && plan->counts_entries)
        pages_populate((struct address_range){plan->survey.start, plan->survey.end});
    if (result == 0)
        edit(plan, 0);
    protect_code(plan->survey.image, PROT_READ | PROT_EXEC);
    return result;
}
