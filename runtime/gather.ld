/* Puts all of the runtime's code in one section, so that a sample can tell when it is inside; and
 * marks the ends of its zeroed variables, so that they can be left out of mlockall. */
SECTIONS {
    cprof_text 0 : {
        HIDDEN(cprof_object_start = .);
        *(.text .text.*)
        HIDDEN(cprof_object_end = .);
    }
    .bss 0 : {
        HIDDEN(cprof_zeros_start = .);
        *(.bss .bss.*)
        HIDDEN(cprof_zeros_end = .);
    }
}
