# shellcheck shell=sh

# stored_figures PROFILE: all that it says without depending on this machine's libraries.
stored_figures() {
    cprof-report --format json --call-sites --lines "$1" >report.json
    json report.json summary.calls
    json report.json processes pid,ended
    json report.json events name,samples,total,overhead
    json report.json threads name,calls,self.cpu,self.heap-bytes
    json report.json functions call_seqs!=null name,line,calls,call_seqs,total.cpu | LC_ALL=C sort
    json report.json arcs call_seqs!=null calls,call_seqs | LC_ALL=C sort
}
