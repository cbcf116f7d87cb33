/* Tables have millions of cells, so these write their own digits rather than call printf. */
#include "base/number_text.h"
#include "base/memory.h"
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static struct number_text with_suffix(struct number_text number, const char *suffix)
{
    while (*suffix && number.length < sizeof number.text - 1)
        number.text[number.length++] = *suffix++;
    number.text[number.length] = '\0';
    return number;
}

/* `scaled` is the value times 10 to the power of `decimals`. */
static struct number_text digits_text(uint64_t scaled, unsigned decimals, bool negative)
{
    struct number_text number = {0};
    char digits[sizeof number.text];
    size_t first = sizeof digits;
    for (unsigned place = 0; scaled || place <= decimals; place++, scaled /= 10) {
        if (place && place >= decimals && (place - decimals) % 3 == 0)
            digits[--first] = place == decimals ? '.' : ',';
        digits[--first] = (char)('0' + scaled % 10);
    }
    if (negative)
        digits[--first] = '-';
    number.length = (uint8_t)(sizeof digits - first);
    memcpy(number.text, digits + first, number.length);
    return number;
}

struct number_text count_text(uint64_t count)
{
    return digits_text(count, 0, false);
}

struct number_text fixed_text(double value, unsigned decimals)
{
    double scaled = value < 0 ? -value : value;
    for (unsigned i = 0; i < decimals; i++)
        scaled *= 10;
    scaled += 0.5;
    if (scaled < 0x1p64)
        return digits_text((uint64_t)scaled, decimals, value < 0 && scaled >= 1);
    struct number_text number = {0};
    number.length = (uint8_t)snprintf(number.text, sizeof number.text, "%.3g", value);
    return number;
}

static struct number_text three_digits_text(double value)
{
    double size = value < 0 ? -value : value;
    return fixed_text(value, size < 9.995 ? 2 : size < 99.95 ? 1 : 0);
}

struct number_text duration_text(double seconds)
{
    static const char *const units[] = {" s", " ms", " us", " ns"};
    if (seconds == 0)
        return with_suffix(count_text(0), units[0]);
    size_t unit = 0;
    for (; seconds < 0.9995 && seconds > -0.9995 && unit + 1 < COUNT_OF(units); unit++)
        seconds *= 1000;
    return with_suffix(three_digits_text(seconds), units[unit]);
}

struct number_text bytes_text(double bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    size_t unit = 0;
    for (; (bytes >= 1023.5 || bytes <= -1023.5) && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return with_suffix(unit ? three_digits_text(bytes) : fixed_text(bytes, 0), units[unit]);
}

struct number_text percent_text(double fraction)
{
    return with_suffix(fixed_text(fraction * 100, 1), "%");
}
