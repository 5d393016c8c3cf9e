/* The input as a plan, as source, and as a diff with a comment. What reaches the terminal must be
 * UTF-8 with no control character or direction override, must fit its width, and must be what the
 * input says. */
#include "fuzz.h"

#include "clients/view/markdown/document.h"
#include "clients/view/safe_text.h"
#include "tests/unit/view/fidelity.h"

#include <string.h>
#include <utf8proc.h>

static void check_rows(const struct layout *layout) {
    for (size_t i = 0; i < layout->count; i++) {
        struct styled row = layout_row(layout, i).styled;
        REQUIRE(styled_width(&row) <= layout->columns);
        for (size_t at = 0; at < row.text.length;) {
            int32_t code;
            utf8proc_ssize_t size =
                utf8proc_iterate((const uint8_t *)row.text.data + at, -1, &code);
            REQUIRE(size > 0 && code >= ' ' && (code < 0x7F || code > 0x9F));
            REQUIRE((code < 0x202A || code > 0x202E) && (code < 0x2066 || code > 0x2069));
            at += (size_t)size;
        }
    }
}

static void require_faithful(char *wrong) {
    if (wrong)
        fuzz_fail(wrong, __FILE__, __LINE__);
}

/* The numbered rows, past any mark and its space, must hold all of the input. */
static void check_whole(const struct layout *layout, bool has_marks, struct planlatch_text input) {
    AUTO_BUFFER struct buffer shown = {0};
    AUTO_BUFFER struct buffer wanted = {0};
    for (size_t i = 0; i < layout->count; i++) {
        const char *row = layout_row(layout, i).styled.text.data;
        if (layout_row(layout, i).line)
            add_ink(&shown, has_marks ? strchr(row, ' ') : row);
    }
    AUTO_FREE char *safe = safe_source(input);
    for (char *line, *rest = safe; (line = strsep(&rest, "\n"));)
        add_ink(&wanted, line);
    REQUIRE(planlatch_text_equal(buffer_text(&shown), buffer_text(&wanted)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct planlatch_text input = fuzz_text(data, size);
    AUTO_LAYOUT struct layout layout = {.columns = LAYOUT_COLUMNS_MIN + (int)(size % 70)};
    json_auto_t *document = document_of(input);
    layout_add_document(&layout, document);
    check_rows(&layout);
    require_faithful(fidelity_of_document(input, document));
    require_faithful(fidelity_of_layout(document, &layout));
    layout_deinit(&layout);

    layout_add_source(&layout, input);
    check_rows(&layout);
    check_whole(&layout, false, input);
    layout_deinit(&layout);

    json_auto_t *comments = json_pack("[{si si so*}]", "startLine", 1, "endLine", 2, "text",
                                      planlatch_text_encode(input));
    AUTO_DIFF struct diff diff = diff_of(planlatch_text_of("old\n"), input);
    layout_add_diff(&layout, &diff, DIFF_FOLDED, NULL, NULL);
    layout_insert_comments(&layout, comments, size % 2, "Comment");
    check_rows(&layout);
    if (diff.added) /* or the one unchanged line is folded */
        check_whole(&layout, true, input);
    return 0;
}
