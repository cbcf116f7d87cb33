# shellcheck shell=sh
# with_unwinder OUTPUT SOURCES-AND-FLAGS...: links the mode's build of the unwinder, and no more of
# the runtime. See unwinder_host.h.
with_unwinder() {
    _objects=$MODE_BUILD/runtime/static
    # shellcheck disable=SC2086 # A list of words.
    compile -I"$ROOT/runtime" -o "$@" "$_objects"/unwind/*.o "$_objects"/arch/*/stack_effect.c.o \
        "$_objects"/arch/*/decode*.c.o $MODE_LINK
}
