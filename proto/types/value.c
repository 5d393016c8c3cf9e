#include <planlatch/value.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* RFC 3339 has four digits for the year. */
#define YEAR_1000_MS INT64_C(-30610224000000)
#define YEAR_10000_MS INT64_C(253402300800000)

struct planlatch_text planlatch_text_of(const char *string) {
    return (struct planlatch_text){string, string ? strlen(string) : 0};
}

struct planlatch_text planlatch_text_of_json(const json_t *json) {
    return (struct planlatch_text){json_string_value(json), json_string_length(json)};
}

json_t *planlatch_text_encode(struct planlatch_text text) {
    return json_stringn(text.data, text.length);
}

bool planlatch_text_equal(struct planlatch_text a, struct planlatch_text b) {
    if (!a.data || !b.data)
        return a.data == b.data;
    return a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
}

bool planlatch_text_is(struct planlatch_text text, const char *string) {
    return planlatch_text_equal(text, planlatch_text_of(string));
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

struct planlatch_text planlatch_text_trim(struct planlatch_text text) {
    if (text.length >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (struct planlatch_text){text.data + 3, text.length - 3};
    while (text.length && is_space(text.data[0]))
        text = (struct planlatch_text){text.data + 1, text.length - 1};
    while (text.length && is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

bool planlatch_text_is_blank(struct planlatch_text text) {
    return planlatch_text_trim(text).length == 0;
}

bool planlatch_text_next_line(struct planlatch_text *rest, struct planlatch_text *line) {
    if (!rest->length)
        return false;
    const char *newline = memchr(rest->data, '\n', rest->length);
    size_t taken = newline ? (size_t)(newline - rest->data) + 1 : rest->length;
    *line = (struct planlatch_text){rest->data, newline ? taken - 1 : taken};
    if (newline && line->length && line->data[line->length - 1] == '\r')
        line->length--;
    *rest = (struct planlatch_text){rest->data + taken, rest->length - taken};
    return true;
}

enum planlatch_flag planlatch_flag_of(bool value) {
    return value ? PLANLATCH_TRUE : PLANLATCH_FALSE;
}

int64_t planlatch_time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

json_t *planlatch_time_encode(int64_t time) {
    int milliseconds = (int)((time % 1000 + 1000) % 1000); /* also before 1970 */
    time_t seconds = (time - milliseconds) / 1000;
    struct tm utc;
    char text[48];
    size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &utc));
    snprintf(text + length, sizeof text - length, ".%03dZ", milliseconds);
    return json_string(text);
}

bool planlatch_time_parse(const char *text, int64_t *time) {
    struct tm parts = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) : NULL;
    if (!rest)
        return false;
    int milliseconds = 0;
    if (*rest == '.')
        for (int weight = 100; isdigit((unsigned char)*++rest); weight /= 10)
            milliseconds += (*rest - '0') * weight;
    struct tm zone = {0};
    rest = strptime(rest, "%z", &zone);
    int day = parts.tm_mday;
    *time = ((int64_t)timegm(&parts) - zone.tm_gmtoff) * 1000 + milliseconds;
    /* timegm turns 30 February into a day in March. */
    return rest && !*rest && parts.tm_mday == day && *time >= YEAR_1000_MS && *time < YEAR_10000_MS;
}
