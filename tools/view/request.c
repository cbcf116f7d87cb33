#include "view/request.h"

const struct chosen_view *request_view(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->view_count; i++)
        if (strcmp(request->views[i].view->option, name) == 0)
            return &request->views[i];
    return NULL;
}
