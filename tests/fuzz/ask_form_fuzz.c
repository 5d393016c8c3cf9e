/* Any JSON as the record of a question or a permission prompt. Its rows must fit, and hold no
 * control character. */
#include "fuzz.h"

#include "clients/view/form/form.h"
#include "clients/view/terminal/layout.h"

static void check(const json_t *record, int columns) {
    AUTO_LAYOUT struct layout layout = {.columns = columns};
    layout_add_ask(&layout, record);
    layout_add_prompt(&layout, record);
    for (size_t i = 0; i < layout.count; i++) {
        struct styled row = layout_row(&layout, i).styled;
        REQUIRE(styled_width(&row) <= columns);
        for (size_t at = 0; at < row.text.length; at++)
            REQUIRE((unsigned char)row.text.data[at] >= ' ');
    }
    json_auto_t *answer = form_answer(record, NULL, true);
    REQUIRE(answer && !json_object_get(answer, "optionId"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct planlatch_text line, rest = fuzz_text(data, size);
    while (planlatch_text_next_line(&rest, &line)) {
        json_auto_t *call = json_loadb(line.data, line.length, JSON_ALLOW_NUL, NULL);
        check(json_object_get(call, "params"), LAYOUT_COLUMNS_MIN + (int)(size % 60));
    }
    return 0;
}
