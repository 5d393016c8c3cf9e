#include "json_text.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>

/* With jansson's default of 17 digits, 0.1 would become 0.10000000000000001. */
char *json_text_indented(const json_t *json, size_t spaces) {
    for (size_t digits = 15;; digits++) {
        AUTO_FREE char *text = alloc_check(
            json_dumps(json, JSON_ENCODE_ANY | JSON_INDENT(spaces) | JSON_REAL_PRECISION(digits)));
        json_auto_t *read_back = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        if (digits == 17 || json_equal(read_back, json))
            return TAKE(text);
    }
}

json_t *json_text_parse(struct planlatch_text text, struct planlatch_error *error) {
    AUTO_FREE char *copy = alloc_string(text);
    json_t *json = planlatch_json_parse(copy, text.length, 0, NULL);
    return json ? json : planlatch_json_parse(copy, text.length, JSON_DECODE_INT_AS_REAL, error);
}

int64_t json_text_time(const json_t *seconds) {
    double value = json_number_value(seconds);
    return value > 0 && value < UINT32_MAX ? (int64_t)(value * 1000) : 0;
}

int64_t json_text_limit_lifts_at(const json_t *limit) {
    return fields_is(limit, "status", "rejected")
               ? json_text_time(json_object_get(limit, "resetsAt"))
               : 0;
}

int json_text_count(const json_t *number) {
    double value = json_number_value(number);
    return value > 0 && value < INT32_MAX ? (int)value : 0;
}
