/* Every abbreviation that a release accepted still means the same option. */
#include "report/option_table.h"
#include "support/unit.h"

/* Each could be cut short anywhere from the bar on. */
static const char released[] =
    "flat| call-g|raph tr|ee lines| w|aiting annotate| disa|ssemble images| threads| ov|erhead "
    "du|mp call-s|ites fu|nction image| thread| e|vents event| sor|t to|p si|nce dif|f "
    "fa|il-above time-|from fo|rmat ou|tput b|rief co|lor colou|r no-d|emangle dem|angle "
    "debug-|dir sou|rce-dir dir|ectory-path h|elp v|ersion flat-|profile no-f|lat-profile "
    "g|raph no-g|raph annotated|-source line| disp|lay-unused-functions su|m ";

static const char *meaning_of(const char *typed)
{
    struct option_row row;
    struct error error;
    return option_named(typed, &row, &error) ? row.name : NULL;
}

int main(void)
{
    for (const char *at = released; *at; at = strchr(at, ' ') + 1) {
        const int shortest = (int)strcspn(at, "|"), rest = (int)strcspn(at, " ") - shortest - 1;
        char *name = format_string("%.*s%.*s", shortest, at, rest, at + shortest + 1);
        for (int length = shortest; length <= (int)strlen(name); length++) {
            char *typed = format_string("%.*s", length, name);
            CHECK_STRING(meaning_of(typed), strcmp(typed, "event") ? name : "event");
            free(typed);
        }
        free(name);
    }
    /* These stop short of one of gprof's options, --time and --debug. */
    CHECK_STRING(meaning_of("ti"), "time-from");
    CHECK_STRING(meaning_of("tim"), "time-from");
    CHECK_STRING(meaning_of("deb"), "debug-dir");
    CHECK_STRING(meaning_of("debu"), "debug-dir");
    CHECK_STRING(meaning_of("call"), NULL);
    return unit_finish();
}
