/* Myers' greedy algorithm, on the lines that both texts have. */
#include "diff.h"

#include "proto/support/alloc.h"

#include <uthash.h>

#define EDITS_MAX 2000
#define CONTEXT_LINES 3

struct distinct_line {
    bool in_side[2];
    UT_hash_handle by_text;
};

struct line {
    struct planlatch_text text;
    const struct distinct_line *identity;
    bool kept;
};

struct side {
    struct line *lines;
    int count;
    struct line **shared; /* only these can be kept */
    int shared_count;
};

static struct side split(struct planlatch_text text) {
    struct side side = {0};
    struct planlatch_text line, rest = text;
    while (planlatch_text_next_line(&rest, &line))
        side.count++;
    side.lines = alloc_zeroed((size_t)side.count, sizeof *side.lines);
    side.shared = alloc_zeroed((size_t)side.count, sizeof(struct line *));
    for (int i = 0; planlatch_text_next_line(&text, &line); i++)
        side.lines[i].text = line;
    return side;
}

/* Gives equal lines one identity, and lists those that the other side has too. Free the result. */
static struct distinct_line *identify(struct side sides[2]) {
    struct distinct_line *all =
        alloc_zeroed((size_t)sides[0].count + (size_t)sides[1].count, sizeof *all);
    struct distinct_line *table = NULL, *unused = all;
    for (int s = 0; s < 2; s++) {
        for (struct line *line = sides[s].lines; line < sides[s].lines + sides[s].count; line++) {
            struct distinct_line *found;
            HASH_FIND(by_text, table, line->text.data, line->text.length, found);
            if (!found) {
                found = unused++;
                HASH_ADD_KEYPTR(by_text, table, line->text.data, line->text.length, found);
            }
            found->in_side[s] = true;
            line->identity = found;
        }
    }
    HASH_CLEAR(by_text, table);
    for (int s = 0; s < 2; s++)
        for (struct line *line = sides[s].lines; line < sides[s].lines + sides[s].count; line++)
            if (line->identity->in_side[1 - s])
                sides[s].shared[sides[s].shared_count++] = line;
    return all;
}

/* The furthest x on diagonal k (x - y) after d edits. Row d has 2d + 1 slots, so starts at d². */
static int *furthest(int *rows, int d, int k) {
    return &rows[d * d + d + k];
}

static bool comes_by_insertion(int *rows, int d, int k) {
    return k == -d || (k != d && *furthest(rows, d - 1, k - 1) < *furthest(rows, d - 1, k + 1));
}

static int start_of_run(int *rows, int d, int k) {
    if (d == 0)
        return 0;
    return comes_by_insertion(rows, d, k) ? *furthest(rows, d - 1, k + 1)
                                          : *furthest(rows, d - 1, k - 1) + 1;
}

static void keep_path(int *rows, int d, int k, struct line **old, struct line **new) {
    for (; d >= 0; d--) {
        for (int x = start_of_run(rows, d, k); x < *furthest(rows, d, k); x++)
            old[x]->kept = new[x - k]->kept = true;
        if (d)
            k += comes_by_insertion(rows, d, k) ? 1 : -1;
    }
}

static void keep_common(struct line **old, int old_count, struct line **new, int new_count) {
    while (old_count && new_count && old[0]->identity == new[0]->identity) {
        (*old++)->kept = (*new ++)->kept = true;
        old_count--, new_count--;
    }
    while (old_count && new_count && old[old_count - 1]->identity == new[new_count - 1]->identity)
        old[--old_count]->kept = new[--new_count]->kept = true;

    int most = old_count + new_count < EDITS_MAX ? old_count + new_count : EDITS_MAX;
    AUTO_FREE int *rows = alloc_zeroed((size_t)(most + 1) * (size_t)(most + 1), sizeof *rows);
    for (int d = 0; d <= most; d++) {
        for (int k = -d; k <= d; k += 2) {
            int x = start_of_run(rows, d, k);
            while (x < old_count && x - k < new_count && old[x]->identity == new[x - k]->identity)
                x++;
            *furthest(rows, d, k) = x;
            if (x >= old_count && x - k >= new_count) {
                keep_path(rows, d, k, old, new);
                return;
            }
        }
    }
}

struct diff diff_of(struct planlatch_text old, struct planlatch_text new) {
    struct side sides[2] = {split(old), split(new)};
    const struct side *before = &sides[0], *after = &sides[1];
    AUTO_FREE struct distinct_line *identities = identify(sides);
    keep_common(before->shared, before->shared_count, after->shared, after->shared_count);

    struct diff diff = {
        .lines = alloc_zeroed((size_t)before->count + (size_t)after->count, sizeof *diff.lines)};
    for (int i = 0, j = 0; i < before->count || j < after->count; diff.count++) {
        if (i < before->count && !before->lines[i].kept) {
            diff.lines[diff.count] = (struct diff_line){'-', i + 1, 0, before->lines[i].text};
            diff.removed++, i++;
        } else if (!after->lines[j].kept) {
            diff.lines[diff.count] = (struct diff_line){'+', 0, j + 1, after->lines[j].text};
            diff.added++, j++;
        } else {
            diff.lines[diff.count] = (struct diff_line){' ', i + 1, j + 1, after->lines[j].text};
            i++, j++;
        }
    }
    for (int s = 0; s < 2; s++) {
        free(sides[s].lines);
        free(sides[s].shared);
    }
    return diff;
}

void diff_deinit(struct diff *diff) {
    free(diff->lines);
    *diff = (struct diff){0};
}

bool diff_is_near_change(const struct diff *diff, size_t index) {
    size_t first = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0;
    for (size_t i = first; i < diff->count && i <= index + CONTEXT_LINES; i++)
        if (diff->lines[i].mark != ' ')
            return true;
    return false;
}
