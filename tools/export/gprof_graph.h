/* gprof_graph.h: the call graph and its index in gprof's layout. */
#pragma once
#include "export/gprof_figures.h"

void gprof_put_graph(const struct gprof *gprof, const struct selection *rows);
