/* The input as a file's patch. The reader must give back every byte of it, the view must show every
 * line that is not git's own, and a comment's quote must stay inside its fence. */
#include "fuzz.h"

#include "clients/base/text/buffer.h"
#include "clients/base/text/word_diff.h"
#include "clients/view/work/file_view.h"
#include "clients/view/work/work_view.h"
#include "daemon/inbox/kinds/work_comments.h"
#include "proto/fields.h"
#include "proto/items/raw_bytes.h"

static void check_bytes(struct planlatch_text bytes, struct planlatch_text encoded) {
    json_auto_t *as_utf8 = planlatch_text_encode(encoded);
    AUTO_FREE char *decoded = NULL;
    size_t length;
    FILE *out = open_memstream(&decoded, &length);
    raw_bytes_write(out, encoded);
    fclose(out);
    REQUIRE(as_utf8 && planlatch_text_equal(bytes, (struct planlatch_text){decoded, length}));
}

/* Gives the count of lines that are not git's header. */
static size_t check_reader(struct planlatch_text patch) {
    AUTO_BUFFER struct buffer again = {0};
    size_t shown = 0;
    struct diff_line line;
    for (struct patch_reader reader = {.rest = patch}; patch_next(&reader, &line);) {
        REQUIRE((line.old_number > 0) == (line.mark == ' ' || line.mark == '-'));
        REQUIRE((line.new_number > 0) == (line.mark == ' ' || line.mark == '+'));
        buffer_add(&again, (struct planlatch_text){&line.mark, line.old_number || line.new_number});
        buffer_add(&again, line.text);
        buffer_add_string(&again, line.lacks_newline ? "\n\\ No newline at end of file\n" : "\n");
        shown += line.mark != PATCH_HEADER;
    }
    REQUIRE(again.length - patch.length <= 1);
    REQUIRE(memcmp(buffer_text(&again).data, patch.data, patch.length) == 0);
    return shown;
}

static void check_view(const json_t *file, size_t shown) {
    AUTO_DIFF struct diff diff = file_view_lines(file);
    AUTO_FREE size_t *partners = word_diff_partners(&diff);
    REQUIRE(diff.count == shown);
    for (size_t i = 0; i < diff.count; i++) {
        AUTO_FREE char *safe = file_view_safe_line(&diff.lines[i]);
        REQUIRE(partners[i] < diff.count && !strpbrk(safe, "\x1b\r\n\b"));
    }
    free(file_view_facts(file));
}

static void check_comment(json_t *file, size_t size) {
    json_auto_t *work = json_pack("{s{s[O]}}", "task", "files", file);
    json_auto_t *comments =
        json_pack("[{ss si si ss ss}]", "path", "a", "startLine", 1 + (int)(size % 5), "endLine",
                  5 + (int)(size % 97), "side", size % 2 ? "old" : "new", "text", "WORDS");
    json_decref(work_view_earlier_comments(work, comments));
    json_auto_t *quoted = json_array();
    json_auto_t *reply =
        work_comments_compose(comments, work, (struct planlatch_text){0}, quoted, NULL);
    if (!reply)
        return;
    const char *text = json_string_value(reply), *opening = strchr(text, '\n') + 1;
    AUTO_FREE char *fence = strndup(opening, strspn(opening, "`"));
    const char *closing = strstr(opening + strlen(fence), fence);
    REQUIRE(closing && strcmp(closing + strlen(fence), "\nWORDS") == 0 && !strpbrk(text, "\x1b\r"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_auto_t *file =
        json_pack("{ss so}", "path", "a", "patch", raw_bytes_encode(fuzz_text(data, size)));
    check_bytes(fuzz_text(data, size), fields_peek(file, "patch"));
    check_view(file, check_reader(fields_peek(file, "patch")));
    check_comment(file, size);
    return 0;
}
