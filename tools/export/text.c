/* text.c: the text and CSV formats, which are the chosen views in turn. */
#include "export/formats.h"
#include "view/header.h"
#include "view/views.h"

static bool print_views(struct output *out, const struct request *request, struct error *error)
{
    for (const struct view *view = views; view->option; view++)
        for (size_t i = 0; i < request->view_count; i++) {
            const struct chosen_view *chosen = &request->views[i];
            struct request own = *request;
            own.selection = chosen->selection;
            if (chosen->view == view && !view->print(out, &own, chosen->argument, error))
                return false;
        }
    return true;
}

bool write_text(struct output *out, const struct request *request, struct error *error)
{
    print_header(out, request);
    /* Whoever asked for calls to be timed wants to see them. */
    const bool adds_latency = request->views_are_default && request->profile->latency_sums.count;
    return print_views(out, request, error) &&
           (!adds_latency || print_latency(out, request, NULL, error));
}

bool write_csv(struct output *out, const struct request *request, struct error *error)
{
    return print_views(out, request, error);
}
