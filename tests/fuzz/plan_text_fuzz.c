/* Whatever line the daemon takes a short cut through, jansson must read in the same way. */
#include "fuzz.h"

#include "clients/base/text/buffer.h"
#include "daemon/rpc/plan_text.h"

#include <planlatch/framing.h>

/* White space takes a short input past the length at which the short cut starts. */
static void compare(const char *start, struct planlatch_text middle, const char *end) {
    AUTO_BUFFER struct buffer padded = {0};
    buffer_add_string(&padded, start);
    buffer_add(&padded, middle);
    buffer_add_format(&padded, "%s%512s", end, "");
    AUTO_PLAN_TEXT struct plan_text plan = {0};
    json_auto_t *quick = plan_text_parse_message(padded.data, padded.length, &plan);
    if (!quick)
        return;
    json_auto_t *whole = planlatch_message_parse(padded.data, padded.length, NULL);
    json_auto_t *passed_on = json_loadb(json_string_value(plan.literal),
                                        json_string_length(plan.literal), JSON_DECODE_ANY, NULL);
    REQUIRE(json_equal(quick, whole));
    REQUIRE(
        json_equal(passed_on, json_object_get(json_object_get(whole, "params"), "planContent")));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (struct planlatch_text line, rest = fuzz_text(data, size);
         planlatch_text_next_line(&rest, &line);) {
        compare("", line, "");
        compare("{\"params\":{\"planContent\":\"", line, "\"}}");
        compare("{\"params\":", line, "}");
    }
    return 0;
}
