/* The two halves of the input as two revisions. Each side of the diff must be its text, line for
 * line, and a carried comment must keep its words. */
#include "fuzz.h"

#include "clients/base/text/diff.h"
#include "clients/view/form/moved_comments.h"

static void check_side(const struct diff *diff, struct planlatch_text rest, char other_mark) {
    struct planlatch_text line;
    int number = 0;
    for (const struct diff_line *at = diff->lines; at < diff->lines + diff->count; at++) {
        if (at->mark == other_mark)
            continue;
        REQUIRE(planlatch_text_next_line(&rest, &line) && planlatch_text_equal(line, at->text));
        REQUIRE((other_mark == '+' ? at->old_number : at->new_number) == ++number);
    }
    REQUIRE(rest.length == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct planlatch_text old = fuzz_text(data, size / 2),
                          new = fuzz_text(data + size / 2, size - size / 2);
    AUTO_DIFF struct diff diff = diff_of(old, new);
    AUTO_DIFF struct diff reverse = diff_of(new, old);
    check_side(&diff, old, '+');
    check_side(&diff, new, '-');
    REQUIRE(diff.is_rough || (diff.added == reverse.removed && diff.removed == reverse.added));

    json_auto_t *as_utf8 = planlatch_text_encode(old);
    json_auto_t *from = json_pack("{s[{si si ss}]}", "comments", "startLine", 1 + (int)(size % 3),
                                  "endLine", 3, "text", "KEEP");
    json_auto_t *into = json_object();
    draft_move_to_revision(from, old, into, new);
    AUTO_FREE char *carried = json_dumps(into, 0);
    REQUIRE(!as_utf8 || strstr(carried, "KEEP"));
    return 0;
}
