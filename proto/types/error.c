#include <planlatch/error.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool planlatch_fail(struct planlatch_error *error, int code, const char *format, ...) {
    if (!error)
        return false;
    /* Formatted aside, so that an error can quote its own earlier message. */
    struct planlatch_error filled = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
    return false;
}

json_t *planlatch_error_encode(const struct planlatch_error *error) {
    json_t *message = json_string(error->message);
    if (!message) {
        /* It quotes input that is not UTF-8, or was cut inside a character. */
        struct planlatch_error ascii = *error;
        for (char *byte = ascii.message; *byte; byte++)
            if ((unsigned char)*byte >= 0x80)
                *byte = '?';
        message = json_string(ascii.message);
    }
    if (error->code == PLANLATCH_ERROR_TOO_LARGE)
        return json_pack("{si so s{sb}}", "code", PLANLATCH_ERROR_LIMIT, "message", message, "data",
                         "lasting", true);
    return json_pack("{si so}", "code", error->code, "message", message);
}

void planlatch_error_decode(struct planlatch_error *error, const json_t *json) {
    const json_t *code = json_object_get(json, "code");
    const char *message = json_string_value(json_object_get(json, "message"));
    planlatch_fail(error,
                   json_is_integer(code) ? (int)json_integer_value(code) : PLANLATCH_ERROR_INTERNAL,
                   "%s", message ? message : "the daemon's reply has no result and no error");
}
