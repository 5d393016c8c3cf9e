#include "file_view.h"

#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define MODE_EXECUTABLE "100755"
#define MODE_LINK "120000"
#define MODE_SUBMODULE "160000"

static struct patch_reader reader_of(const json_t *file) {
    return (struct patch_reader){.rest = fields_peek(file, "patch")};
}

static bool ends_in_cr(const struct diff_line *line) {
    return line->text.length && line->text.data[line->text.length - 1] == '\r';
}

static bool has_line_break(const struct diff_line *line) {
    return (line->old_number || line->new_number) && !line->lacks_newline;
}

/* For most files this reads only as far as the first hunk's first line. */
static bool is_all_crlf(const json_t *file) {
    bool has_any = false;
    struct diff_line line;
    for (struct patch_reader reader = reader_of(file); patch_next(&reader, &line);) {
        if (!has_line_break(&line))
            continue;
        if (!ends_in_cr(&line))
            return false;
        has_any = true;
    }
    return has_any;
}

struct diff file_view_lines(const json_t *file) {
    size_t most = (size_t)text_line_count(fields_peek(file, "patch"));
    struct diff diff = {.lines = alloc_zeroed(most, sizeof *diff.lines)};
    struct diff_line line;
    bool drops_cr = is_all_crlf(file);
    for (struct patch_reader reader = reader_of(file); patch_next(&reader, &line);) {
        line.text.length -= drops_cr && has_line_break(&line);
        diff.added += line.mark == '+';
        diff.removed += line.mark == '-';
        if (line.mark != PATCH_HEADER)
            diff.lines[diff.count++] = line;
    }
    return diff;
}

char *file_view_safe_line(const struct diff_line *line) {
    return safe_diff_line(&(struct diff_line){.mark = line->mark, .text = line->text});
}

static const char *type_of(const json_t *file, const char *mode) {
    return fields_is(file, mode, MODE_LINK)        ? "link"
           : fields_is(file, mode, MODE_SUBMODULE) ? "submodule"
           : fields_peek(file, mode).length        ? "file"
                                                   : NULL;
}

static void add_fact(struct buffer *facts, const char *fact) {
    buffer_add_format(facts, "%s%s", facts->length ? ", " : "", fact);
}

static void add_modes(struct buffer *facts, const json_t *file) {
    const char *before = type_of(file, "oldMode"), *after = type_of(file, "newMode");
    bool was_executable = fields_is(file, "oldMode", MODE_EXECUTABLE),
         is_executable = fields_is(file, "newMode", MODE_EXECUTABLE);
    struct planlatch_text type = planlatch_text_of(after ? after : before);
    if (before && !planlatch_text_is(type, before)) {
        AUTO_FREE char *change = alloc_format("was a %s and is now a %s", before, after);
        add_fact(facts, change);
    } else if (type.data && !planlatch_text_is(type, "file")) {
        add_fact(facts, type.data);
    }
    if (after && is_executable != was_executable)
        add_fact(facts, was_executable ? "no longer executable"
                        : before       ? "now executable"
                                       : "executable");
}

char *file_view_facts(const json_t *file) {
    struct buffer facts = {0};
    if (fields_is(file, "status", "added"))
        add_fact(&facts, "new");
    if (fields_is(file, "status", "deleted"))
        add_fact(&facts, "deleted");
    if (fields_peek(file, "oldPath").length) {
        add_fact(&facts, "renamed from ");
        safe_add_line(&facts, fields_peek(file, "oldPath"));
    }
    add_modes(&facts, file);
    if (fields_is_true(file, "binary"))
        add_fact(&facts, "binary");
    if (is_all_crlf(file))
        add_fact(&facts, "CRLF line ends");
    if (fields_peek(file, "whyNoPatch").data) {
        AUTO_FREE char *why = safe_label(fields_peek(file, "whyNoPatch"));
        add_fact(&facts, why);
    }
    return buffer_take(&facts);
}

const char *file_view_letter(const json_t *file) {
    return fields_is(file, "status", "added")     ? "A"
           : fields_is(file, "status", "deleted") ? "D"
           : fields_is(file, "status", "renamed") ? "R"
                                                  : "M";
}

bool file_view_is_read(const json_t *file, const json_t *read) {
    const char *mark = fields_peek(file, "mark").data;
    return mark && fields_is_true(read, mark);
}
