/* Whatever a decoder accepts must encode to something that decodes and encodes to the same. */
#include "fuzz.h"

#include <planlatch/planlatch.h>

#define ROUND_TRIP(type, input)                                                                    \
    do {                                                                                           \
        struct planlatch_##type value;                                                             \
        struct planlatch_error error;                                                              \
        bool decoded = planlatch_##type##_decode(&value, input, &error);                           \
        json_auto_t *first =                                                                       \
            decoded ? planlatch_##type##_encode(&value) : planlatch_error_encode(&error);          \
        REQUIRE(first);                                                                            \
        if (!decoded)                                                                              \
            break;                                                                                 \
        REQUIRE(planlatch_##type##_decode(&value, first, &error));                                 \
        json_auto_t *second = planlatch_##type##_encode(&value);                                   \
        REQUIRE(json_equal(first, second));                                                        \
    } while (0)

static void try_every_codec(json_t *json) {
    ROUND_TRIP(response, json);
    ROUND_TRIP(outcome, json);
    ROUND_TRIP(report, json);
    ROUND_TRIP(request, json);
    ROUND_TRIP(plan, json);
    ROUND_TRIP(result, json);
    const char *key;
    json_t *member;
    json_object_foreach (json, key, member)
        if (json_is_object(member))
            try_every_codec(member);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct planlatch_text line, rest = fuzz_text(data, size);
    json_auto_t *as_plan = json_pack("{so*}", "planContent", planlatch_text_encode(rest));
    try_every_codec(as_plan);
    while (planlatch_text_next_line(&rest, &line)) {
        AUTO_FREE char *copy = alloc_string(line);
        json_auto_t *json = planlatch_message_parse(copy, line.length, NULL);
        try_every_codec(json);
    }
    return 0;
}
