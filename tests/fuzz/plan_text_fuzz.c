/* Whatever line the daemon takes a short cut through, jansson must read in the same way. */
#include "fuzz.h"

#include "clients/base/text/buffer.h"
#include "daemon/rpc/line.h"
#include "proto/support/alloc.h"

#include <planlatch/framing.h>

/* White space takes a short input past the length at which the short cut starts. */
static void compare(const char *start, struct planlatch_text middle, const char *end) {
    AUTO_BUFFER struct buffer padded = {0};
    buffer_add_string(&padded, start);
    buffer_add(&padded, middle);
    buffer_add_format(&padded, "%s%512s", end, "");
    AUTO_FREE char *copy = alloc_string((struct planlatch_text){padded.data, padded.length});
    struct planlatch_error error;
    AUTO_PARSED_LINE struct parsed_line quick = line_parse(copy, padded.length, &error);
    if (!quick.plan)
        return;
    json_auto_t *whole = planlatch_message_parse(padded.data, padded.length, NULL);
    json_auto_t *passed_on =
        json_loadb(quick.written_plan.data, quick.written_plan.length, JSON_DECODE_ANY, NULL);
    REQUIRE(json_equal(quick.message, whole));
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
