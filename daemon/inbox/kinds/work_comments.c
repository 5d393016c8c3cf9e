#include "work_comments.h"

#include "proto/fields.h"
#include "proto/items/quote.h"
#include "proto/items/raw_bytes.h"
#include "proto/items/turn.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"

#define FENCE_MIN 3

/* Each side of a file is read once, since a patch may be long and have a thousand comments. */
struct sides {
    struct side {
        const json_t *file;
        bool is_old;
        struct quote_source source;
    } known[2 * COMMENTS_MAX];
    size_t count;
    size_t bytes_read; /* of all the lines that comments have named */
};

static json_t *quote_from(struct sides *sides, const json_t *file, const struct comment *comment) {
    struct side *side = sides->known, *end = side + sides->count;
    while (side < end && (side->file != file || side->is_old != comment->is_old))
        side++;
    if (side == end)
        sides->known[sides->count++] =
            (struct side){file, comment->is_old, quote_source_of(file, comment->is_old)};
    return quote_of(&side->source, comment);
}

/* Both diffs end in the same files, so either has new lines. *file is NULL if neither has it. */
static json_t *find_quote(struct sides *sides, const json_t *work, const struct comment *comment,
                          const json_t **file) {
    *file = work_find_file(work_files(work, comment->is_of_turn), comment->path);
    json_t *quote = quote_from(sides, *file, comment);
    if (quote || comment->is_old)
        return quote;
    const json_t *other = work_find_file(work_files(work, !comment->is_of_turn), comment->path);
    *file = *file ? *file : other;
    return quote_from(sides, other, comment);
}

/* An agent prints its prompt in a terminal, so a file's control characters are spelled out. */
static void write_inert(FILE *out, struct planlatch_text text) {
    for (size_t at = 0; at < text.length; at++) {
        unsigned char byte = (unsigned char)text.data[at],
                      next = at + 1 < text.length ? (unsigned char)text.data[at + 1] : 0,
                      raw = raw_bytes_first(
                          (struct planlatch_text){text.data + at, text.length - at});
        if (raw) {
            fprintf(out, "\\x%02X", raw);
            at += RAW_BYTE_SIZE - 1;
        } else if (byte == 0xC2 && next < 0xA0) {
            fprintf(out, "\\u%04X", next);
            at++;
        } else if ((byte >= ' ' && byte != 0x7F) || byte == '\n' || byte == '\t') {
            fputc(byte, out);
        } else if (byte != '\r' || next != '\n') {
            fprintf(out, "\\x%02X", byte);
        }
    }
}

/* Longer than any run of backticks in the quote, so that a file cannot end it and speak as the
 * person. */
static void write_fence(FILE *out, struct planlatch_text quote) {
    size_t length = FENCE_MIN;
    for (size_t at = 0, run = 0; at < quote.length; at++) {
        run = quote.data[at] == '`' ? run + 1 : 0;
        length += run == length;
    }
    while (length--)
        fputc('`', out);
    fputc('\n', out);
}

static void write_comment(FILE *out, const struct comment *comment, bool is_outdated) {
    fputs(ftell(out) > 0 ? "\n\n" : "", out);
    if (comment->start_line == comment->end_line)
        fprintf(out, "On line %d of ", comment->start_line);
    else
        fprintf(out, "On lines %d-%d of ", comment->start_line, comment->end_line);
    json_auto_t *path = planlatch_text_encode(comment->path);
    AUTO_FREE char *in_quotes = alloc_json(path);
    write_inert(out, planlatch_text_of(in_quotes));
    fputs(is_outdated           ? " as it was earlier"
          : !comment->is_old    ? ""
          : comment->is_of_turn ? " as it was before your last turn"
                                : " as it was before your changes",
          out);
    fputs(comment->quote.length ? " (the fenced text is the file's content):\n" : ":\n", out);
    if (comment->quote.length) {
        write_fence(out, comment->quote);
        write_inert(out, comment->quote);
        fputs(comment->quote.data[comment->quote.length - 1] == '\n' ? "" : "\n", out);
        write_fence(out, comment->quote);
    }
    fwrite(comment->text.data, 1, comment->text.length, out);
}

static bool take_comment(FILE *out, struct sides *sides, const json_t *work, struct comment comment,
                         json_t *quoted, struct planlatch_error *error) {
    if (!comment.path.length)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "a comment on the work needs a path");
    const json_t *file;
    json_auto_t *found = find_quote(sides, work, &comment, &file);
    struct planlatch_text now = planlatch_text_of_json(found);
    /* A comment's own short quote does not bound the lines that it names. */
    sides->bytes_read += now.length;
    if (sides->bytes_read > WORK_PATCH_BYTES_MAX)
        return planlatch_fail(error, PLANLATCH_ERROR_TOO_LARGE,
                              "the lines that the comments name come to more than %zu MiB",
                              WORK_PATCH_BYTES_MAX >> 20);
    if (!comment.quote.data && !file)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "\"%.200s\" is not among the files in this turn's diff",
                              comment.path.data);
    if (!comment.quote.data && !found && !fields_peek(file, "whyNoPatch").data)
        return planlatch_fail(
            error, PLANLATCH_ERROR_INVALID_PARAMS,
            "%s line %d of \"%.200s\" is not in the diff. Say it in the reply's own text",
            comment.is_old ? "old" : "new", comment.start_line, comment.path.data);
    bool is_outdated = comment.quote.data && !planlatch_text_equal(comment.quote, now);
    comment.quote = comment.quote.data ? comment.quote : now;
    json_array_append_new(quoted, comment_encode(&comment));
    write_comment(out, &comment, is_outdated);
    return (size_t)ftell(out) <= TURN_TEXT_BYTES_MAX ||
           planlatch_fail(error, PLANLATCH_ERROR_TOO_LARGE,
                          "the reply, with its comments and their lines, is larger than %zu MiB",
                          TURN_TEXT_BYTES_MAX >> 20);
}

json_t *work_comments_compose(const json_t *comments, const json_t *work,
                              struct planlatch_text words, json_t *quoted,
                              struct planlatch_error *error) {
    AUTO_FREE struct sides *sides = alloc_zeroed(1, sizeof *sides);
    AUTO_FREE char *composed = NULL;
    size_t length;
    FILE *out = alloc_check(open_memstream(&composed, &length));
    if (!planlatch_text_is_blank(words))
        fwrite(words.data, 1, words.length, out);
    bool ok = comments_check(comments, COMMENTS_ANYWHERE, error);
    for (size_t i = 0; ok && i < json_array_size(comments); i++)
        ok = take_comment(out, sides, work, comment_of(json_array_get(comments, i)), quoted, error);
    fclose(out);
    for (size_t i = 0; i < sides->count; i++)
        free(sides->known[i].source.lines);
    return ok ? alloc_check(json_stringn(composed, length)) : NULL;
}
