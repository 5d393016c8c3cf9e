/* The input as a plan, a diff and a comment. What reaches the terminal must be UTF-8 with no
 * control character or direction override, must fit its width, and must hide no letter. */
#include "fuzz.h"

#include "clients/view/document.h"
#include "clients/view/layout.h"

#include <utf8proc.h>

static void check_row(const struct row *row, int columns, long letters[128]) {
    struct planlatch_text text = buffer_text(&row->styled.text);
    REQUIRE(row->styled.looks.length == text.length && styled_width(&row->styled) <= columns);
    for (size_t at = 0; at < text.length;) {
        int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text.data + at,
                                                 (utf8proc_ssize_t)(text.length - at), &code);
        REQUIRE(size > 0 && code >= ' ' && (code < 0x7F || code > 0x9F));
        REQUIRE((code < 0x202A || code > 0x202E) && (code < 0x2066 || code > 0x2069));
        letters[code < 128 ? code : 0]--;
        at += (size_t)size;
    }
}

static void check_layout(const struct layout *layout, struct planlatch_text input) {
    long letters[128] = {0};
    for (size_t i = 0; i < input.length; i++)
        letters[input.data[i] & 0x80 ? 0 : input.data[i]]++;
    for (size_t i = 0; i < layout->count; i++)
        check_row(&layout->rows[i], layout->columns, letters);
    for (int letter = 'a'; letter <= 'z'; letter++)
        REQUIRE(letter == 'x' /* of a task's box */ ||
                (letters[letter] <= 0 && letters[letter - 'a' + 'A'] <= 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct planlatch_text input = fuzz_text(data, size);
    AUTO_LAYOUT struct layout layout = {.columns = LAYOUT_COLUMNS_MIN + (int)(size % 70)};
    json_auto_t *document = document_parse(input);
    layout_add_document(&layout, document);
    check_layout(&layout, input);
    layout_deinit(&layout);

    json_auto_t *comments = json_pack("[{si si so*}]", "startLine", 1, "endLine", 2, "text",
                                      planlatch_text_encode(input));
    AUTO_DIFF struct diff diff = diff_of(planlatch_text_of("old\n"), input);
    layout_add_diff(&layout, &diff, false, NULL, NULL);
    layout_insert_comments(&layout, comments, size % 2, "Comment");
    check_layout(&layout, input);
    return 0;
}
