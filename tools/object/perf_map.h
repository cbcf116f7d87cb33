/* perf_map.h: the file in which a JIT compiler names its code for perf. Each line is
 *
 *     START SIZE NAME
 *
 * with the numbers in hex. Lines are added as code is made, and never taken away. */
#pragma once
#include "object/symbol_table.h"

#include <stdio.h>

/* Where lines overlap the later one wins. Returns whether that hid any name. */
bool symbol_table_read_perf_map(struct symbol_table *table, FILE *map);
