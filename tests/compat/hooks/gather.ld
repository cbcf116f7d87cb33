/* Puts all of the runtime's code in one section, so that a sample can tell when it is inside. */
SECTIONS {
    cprof_text 0 : { *(.text .text.*) }
}
