#include "filter.h"

#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

static bool parse_age(const char *text, int64_t *time) {
    static const char units[] = "SMHDW";
    static const int64_t seconds[] = {1, 60, 3600, 86400, 7 * 86400};
    char *end;
    long count = strtol(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (end == text || count < 0 || count > 1000000 || !unit || end[1])
        return false;
    *time = planlatch_time_now() - count * seconds[unit - units] * 1000;
    return true;
}

static bool parse_local(const char *text, bool through_day, int64_t *time) {
    static const char *const formats[] = {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M",
                                          "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S"};
    struct tm local = {0};
    bool yesterday = strcmp(text, "YESTERDAY") == 0;
    size_t format = 0;
    if (yesterday || strcmp(text, "TODAY") == 0) {
        localtime_r(&(time_t){planlatch_time_now() / 1000}, &local);
        local.tm_hour = local.tm_min = local.tm_sec = 0;
        local.tm_mday -= yesterday;
    } else {
        const char *rest;
        while (!(rest = strptime(text, formats[format], &local)) || *rest)
            if (++format == COUNT_OF(formats))
                return false;
        /* Neither 30 February, nor 01-02-03 as the first year of the era. */
        struct tm normalised = local;
        if (timegm(&normalised) < 0 || normalised.tm_mday != local.tm_mday)
            return false;
    }
    local.tm_mday += format == 0 && through_day;
    local.tm_isdst = -1;
    *time = (int64_t)mktime(&local) * 1000;
    return true;
}

bool date_put_option(json_t *params, const char *name, const struct invocation *invocation,
                     const char *option, bool through_day, struct planlatch_error *error) {
    const char *given = invocation_option(invocation, option);
    if (!given)
        return true;
    AUTO_FREE char *text = alloc_string(planlatch_text_trim(planlatch_text_of(given)));
    for (char *byte = text; *byte; byte++)
        *byte = (char)toupper((unsigned char)*byte);
    int64_t time = planlatch_time_now();
    if (strcmp(text, "NOW") != 0 && !parse_age(text, &time) && !planlatch_time_parse(text, &time) &&
        !parse_local(text, through_day, &time))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "--%s \"%s\" is not a date; write it as 2026-01-31, "
                              "\"2026-01-31 09:00\", yesterday, or an age such as 12h or 7d",
                              option, given);
    json_object_set_new(params, name, planlatch_time_encode(time > 0 ? time : 1));
    return true;
}
