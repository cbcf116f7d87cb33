/* glibc's profiler has room for 3 arcs in each 100 bytes of code, and past that writes nothing. The
 * generated programs are denser, so gprof's build gets this, which never runs. */
#ifndef BYTES
#define BYTES "0"
#endif

__asm__(".pushsection .text\n.skip " BYTES "\n.popsection");
