/* debug_tree.h: the ELF files and perf maps anywhere below a directory, by build-id and by file
 * name. */
#pragma once
#include <stdint.h>

/* The path of the nth file, from 0, whose name or build-id in hex is `key`; NULL past the last.
 * The first question about a directory reads all of it, and the answers last until exit. */
const char *debug_tree_find(const char *root, const char *key, uint32_t nth);
