#include "patches.h"

#include "proto/fields.h"
#include "proto/items/patch.h"
#include "proto/items/raw_bytes.h"
#include "proto/items/work.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <inttypes.h>
#include <string.h>

#define CHOSEN_MAX ((size_t)2 * WORK_FILES_MAX) /* two changes may be one rename */
#define COMPARED_BYTES_MAX ((int64_t)128 << 20)
#define VERSION_DIGITS 16

/* As JSON, the patches may come to 5 MiB and the rest of each list to this. So a call fits a line.
 */
#define LIST_BYTES_MAX ((size_t)1300 << 10)

#define NO_ROOM "left out, since the diff is too large"

static const char *why_of(char gap) {
    switch (gap) {
    case GAP_LARGE:
        return "too large to show";
    case GAP_CROWDED:
        return "left out, since too much has changed";
    case GAP_FILTERED:
        return "stored through a filter, such as LFS";
    case GAP_MISSING:
        return "git does not have its content here";
    case GAP_INSIDE:
        return "a repository with uncommitted changes inside";
    default:
        return "could not be read";
    }
}

/* A change that may be listed. */
struct row {
    struct difference *change;
    int64_t bytes; /* to compare */
    char gap;
    bool is_listed;
};

struct rows {
    struct row *all; /* in the order of their paths */
    size_t count;
};

static char gap_of(const struct difference *change) {
    if (difference_is_inside(change) && entry_has_same_id(&change->old, &change->new))
        return GAP_INSIDE;
    return (char)(change->new.gap ? change->new.gap : change->old.gap);
}

/* Which changes are listed first, when there are too many. */
static int rank_of(const struct difference *change) {
    if (gap_of(change) == GAP_CROWDED)
        return 3;
    return change->old.path && change->new.path ? 0 : change->new.stamp ? 1 : 2;
}

static int compare_places(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    return a->change < b->change ? -1 : a->change > b->change;
}

static int compare_bytes(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? -1 : 1) : compare_places(a, b);
}

static struct rows choose(struct differences changes) {
    struct rows rows = {alloc_zeroed(CHOSEN_MAX, sizeof *rows.all), 0};
    for (int rank = 0; rank <= 3; rank++)
        for (size_t i = 0; i < changes.count && rows.count < CHOSEN_MAX; i++)
            if (rank_of(&changes.all[i]) == rank)
                rows.all[rows.count++] =
                    (struct row){&changes.all[i], .gap = gap_of(&changes.all[i])};
    qsort(rows.all, rows.count, sizeof *rows.all, compare_places);
    return rows;
}

static bool has_object(const struct entry *entry) {
    return entry->id && entry->mode != MODE_SUBMODULE;
}

static void ask_size(struct buffer *out, const struct entry *entry) {
    if (has_object(entry))
        buffer_add_format(out, "%.*s\n", entry->id_length, entry->id);
}

static void take_size(struct git_run *run, const struct entry *entry, struct row *row) {
    if (!has_object(entry) || !git_read(run, '\n'))
        return;
    const char *size = string_after(run->record, "blob ");
    int64_t bytes = size ? strtoll(size, NULL, 10) : 0;
    row->bytes += bytes;
    if (!row->gap && (!size || bytes > SHOWN_FILE_BYTES_MAX))
        row->gap = size ? GAP_LARGE : GAP_MISSING;
}

/* Gives a gap to what git cannot compare, or not quickly. */
static bool measure(const struct git *git, struct rows rows) {
    AUTO_BUFFER struct buffer ids = {0};
    for (size_t i = 0; i < rows.count; i++) {
        ask_size(&ids, &rows.all[i].change->old);
        ask_size(&ids, &rows.all[i].change->new);
    }
    struct git_run run =
        git_start(git, GIT_OBJECTS, &ids,
                  GIT_WORDS("cat-file", "--buffer", "--batch-check=%(objecttype) %(objectsize)"));
    for (size_t i = 0; i < rows.count; i++) {
        take_size(&run, &rows.all[i].change->old, &rows.all[i]);
        take_size(&run, &rows.all[i].change->new, &rows.all[i]);
    }
    qsort(rows.all, rows.count, sizeof *rows.all, compare_bytes);
    int64_t bytes = 0;
    for (struct row *row = rows.all; row < rows.all + rows.count; row++)
        if (!row->gap && (bytes += row->bytes) > COMPARED_BYTES_MAX)
            row->gap = GAP_CROWDED;
    qsort(rows.all, rows.count, sizeof *rows.all, compare_places);
    return git_finish(&run);
}

static bool fill_index(const struct git *git, struct rows rows, bool with_new) {
    AUTO_BUFFER struct buffer entries = {0};
    for (const struct row *row = rows.all; row < rows.all + rows.count; row++) {
        const struct entry *entry = with_new ? &row->change->new : &row->change->old;
        if (entry->path && !row->gap)
            entry_add_for_index(&entries, entry);
    }
    git_clear_index(git);
    return git_call(git, GIT_NOTHING, &entries, NULL,
                    GIT_WORDS("update-index", "-z", "--index-info"));
}

static json_t *encode_path(const char *path) {
    return raw_bytes_encode(planlatch_text_of(path));
}

static json_t *encode_mode(const struct entry *entry) {
    return entry->path ? json_sprintf("%o", entry->mode) : NULL;
}

static json_t *encode_version(const struct entry *entry) {
    if (!entry->path)
        return json_string("gone");
    uint64_t stamp = has_object(entry) ? 0 : entry->stamp;
    return json_sprintf("%o %.*s %" PRIx64, entry->mode, VERSION_DIGITS, entry->id ? entry->id : "",
                        stamp);
}

/* The rows differ for a rename. */
static json_t *list_file(struct row *from, struct row *to) {
    const struct entry *old = &from->change->old, *new = &to->change->new;
    from->is_listed = to->is_listed = true;
    const char *status = from != to   ? "renamed"
                         : !old->path ? "added"
                         : new->path  ? "modified"
                                      : "deleted";
    return json_pack("{so so* ss so* so* so}", "path", encode_path(difference_path(to->change)),
                     "oldPath", from != to ? encode_path(old->path) : NULL, "status", status,
                     "oldMode", encode_mode(old), "newMode", encode_mode(new), "version",
                     encode_version(new));
}

static size_t json_size(const json_t *json) {
    return json_dumpb(json, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY);
}

/* What a patch takes of the budget. It is more than its length if JSON must escape much of it. */
static size_t weight_of(const json_t *file) {
    struct planlatch_text patch = fields_peek(file, "patch");
    size_t escaped = patch.length;
    for (size_t i = 0; i < patch.length; i++) {
        unsigned char byte = (unsigned char)patch.data[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            escaped += byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r' ? 5 : 1;
    }
    return escaped * 4 / 5 > patch.length ? escaped * 4 / 5 : patch.length;
}

struct claim {
    json_t *file;
    size_t weight, place;
    bool is_binary;
};

static int compare_claims(const void *left, const void *right) {
    const struct claim *a = left, *b = right;
    if (a->is_binary != b->is_binary)
        return a->is_binary ? 1 : -1;
    return a->weight != b->weight ? (a->weight < b->weight ? -1 : 1) : a->place < b->place ? -1 : 1;
}

static void withhold(json_t *file, const char *why) {
    json_object_del(file, "patch");
    fields_put_new(file, "whyNoPatch", json_string(why));
}

/* Text goes before binary files, and small before large. Gives the weight that is left. */
static size_t fit(const json_t *files) {
    size_t count = json_array_size(files), total = 0;
    AUTO_FREE struct claim *claims = alloc_zeroed(count + 1, sizeof *claims);
    for (size_t i = 0; i < count; i++) {
        json_t *file = json_array_get(files, i);
        claims[i] = (struct claim){file, weight_of(file), i, fields_is_true(file, "binary")};
    }
    qsort(claims, count, sizeof *claims, compare_claims);
    for (const struct claim *claim = claims; claim < claims + count; claim++) {
        if (total + claim->weight <= WORK_PATCH_BYTES_MAX)
            total += claim->weight;
        else
            withhold(claim->file,
                     claim->weight > WORK_PATCH_BYTES_MAX ? why_of(GAP_LARGE) : NO_ROOM);
    }
    return total;
}

void patches_fit(json_t *task, json_t *turn) {
    json_auto_t *files = json_copy(json_object_get(task, "files"));
    json_array_extend(files, json_object_get(turn, "files"));
    fit(files);
}

static void put_patch(json_t *file, struct planlatch_text patch) {
    struct patch_reader reader = {.rest = patch};
    int added = 0, removed = 0;
    bool is_binary = false;
    for (struct diff_line line; patch_next(&reader, &line);) {
        added += line.mark == '+';
        removed += line.mark == '-';
        is_binary |= line.mark == PATCH_HEADER && planlatch_text_is(line.text, "GIT binary patch");
    }
    json_object_update_new(file, is_binary
                                     ? json_pack("{sb}", "binary", true)
                                     : json_pack("{si si}", "added", added, "removed", removed));
    if (patch.length > WORK_PATCH_BYTES_MAX)
        withhold(file, why_of(GAP_LARGE));
    else
        fields_put_new(file, "patch", raw_bytes_encode(patch));
}

static int compare_path(const void *path, const void *row) {
    return strcmp(path, difference_path(((const struct row *)row)->change));
}

static struct row *read_row(struct git_run *run, struct rows rows) {
    return git_read(run, '\0')
               ? bsearch(run->record, rows.all, rows.count, sizeof *rows.all, compare_path)
               : NULL;
}

/* Reads git's list: ":MODE MODE ID ID STATUS", and one path or two, for each file. */
static bool read_files(struct git_run *run, struct rows rows, json_t *files) {
    while (git_read(run, '\0') && run->record[0] == ':') {
        bool is_rename = strrchr(run->record, ' ')[1] == 'R';
        struct row *from = read_row(run, rows), *to = is_rename ? read_row(run, rows) : from;
        if (!from || !to)
            return false;
        json_array_append_new(files, list_file(from, to));
    }
    return true;
}

/* The patches follow in the list's order. A file that has changed its type has two, with the same
 * first line. */
static bool read_patches(struct git_run *run, const json_t *files) {
    size_t count = 0, held = 0;
    AUTO_BUFFER struct buffer patch = {0};
    for (bool has_more = true; has_more;) {
        has_more = git_read(run, '\n');
        bool is_next = has_more && string_after(run->record, "diff --git ") && patch.length &&
                       strncmp(patch.data, run->record, run->length) != 0;
        if (is_next || (!has_more && patch.length)) {
            json_t *file = json_array_get(files, count++);
            put_patch(file, buffer_text(&patch));
            held += fields_peek(file, "patch").length;
            buffer_cut(&patch, 0);
        }
        if (held > 3 * WORK_PATCH_BYTES_MAX)
            held = fit(files);
        buffer_add(&patch, (struct planlatch_text){run->record, run->length});
    }
    return count == json_array_size(files);
}

/* git compares a tree and an index that hold nothing but the changed files. */
static bool add_patched(const struct git *git, struct rows rows, json_t *files) {
    AUTO_BUFFER struct buffer tree = {0};
    if (!fill_index(git, rows, false) ||
        !git_call(git, GIT_NOTHING, NULL, &tree, GIT_WORDS("write-tree", "--missing-ok")) ||
        !fill_index(git, rows, true))
        return false;
    buffer_cut(&tree, tree.length - 1);
    struct git_run run = git_start(git, GIT_OBJECTS, NULL,
                                   GIT_WORDS("diff-index", "--cached", "-z", "--raw", "--patch",
                                             "--binary", "-M", "--no-ext-diff", "--no-textconv",
                                             "--ignore-submodules=none", tree.data, "--"));
    bool is_whole = read_files(&run, rows, files) && read_patches(&run, files);
    return git_finish(&run) &&
           (is_whole || planlatch_fail(git->error, PLANLATCH_ERROR_INTERNAL,
                                       "git's patches do not match its list of files"));
}

/* Adds what git was not given. Of that, only a file that moved unchanged is known as a rename. */
static void add_unpatched(struct rows rows, json_t *files) {
    json_auto_t *deleted = json_object();
    for (size_t i = 0; i < rows.count; i++) {
        const struct difference *change = rows.all[i].change;
        if (!rows.all[i].is_listed && !change->new.path && change->old.id)
            json_object_setn_new(deleted, change->old.id, change->old.id_length,
                                 json_integer((json_int_t)i));
    }
    for (int is_last_round = 0; is_last_round < 2; is_last_round++) {
        for (struct row *row = rows.all; row < rows.all + rows.count; row++) {
            const struct entry *new = &row->change->new;
            if (row->is_listed || (!new->path && !is_last_round))
                continue;
            const json_t *source = !row->change->old.path && new->id
                                       ? json_object_getn(deleted, new->id, new->id_length)
                                       : NULL;
            struct row *from = source ? &rows.all[json_integer_value(source)] : row;
            json_t *file = list_file(from->is_listed ? row : from, row);
            withhold(file, why_of(row->gap));
            json_array_append_new(files, file);
        }
    }
}

static int compare_files(const void *left, const void *right) {
    return strcmp(fields_peek(*(json_t *const *)left, "path").data,
                  fields_peek(*(json_t *const *)right, "path").data);
}

/* A file that is new and has no content here is the first to go. */
static json_t *list_within_limits(const json_t *files, size_t unchosen) {
    size_t count = 0, bytes = 0, i;
    AUTO_FREE json_t **kept = (json_t **)alloc_zeroed(WORK_FILES_MAX, sizeof(json_t *));
    json_t *file;
    for (int rank = 0; rank < 3; rank++) {
        json_array_foreach (files, i, file) {
            int own_rank = fields_is(file, "whyNoPatch", why_of(GAP_CROWDED))
                               ? 2
                               : !fields_is(file, "status", "modified") &&
                                     !json_object_get(file, "whyNoPatch");
            if (own_rank != rank || count == WORK_FILES_MAX)
                continue;
            json_auto_t *bare = json_copy(file);
            withhold(bare, NO_ROOM);
            bytes += json_size(bare) + strlen(",\"inPlan\":false,");
            if (bytes <= LIST_BYTES_MAX)
                kept[count++] = file;
        }
    }
    qsort((void *)kept, count, sizeof(json_t *), compare_files);
    json_t *listed = json_array();
    for (i = 0; i < count; i++)
        json_array_append(listed, kept[i]);
    json_int_t more = (json_int_t)(unchosen + json_array_size(files) - count);
    return json_pack("{so so*}", "files", listed, "moreFiles", more ? json_integer(more) : NULL);
}

json_t *patches_make(const struct git *git, struct differences changes) {
    struct rows rows = choose(changes);
    AUTO_FREE struct row *owned = rows.all;
    json_auto_t *files = json_array();
    if (rows.count && (!measure(git, rows) || !add_patched(git, rows, files)))
        return NULL;
    add_unpatched(rows, files);
    return list_within_limits(files, changes.count - rows.count);
}
