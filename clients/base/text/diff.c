/* Myers' greedy algorithm, on the lines that both texts have. */
#include "diff.h"

#include "proto/support/alloc.h"
#include "source_lines.h"

#include <string.h>

#define CONTEXT_LINES 3

struct line {
    struct planlatch_text text;
    int side;
    int identity; /* the same for equal lines */
    bool shared;  /* the other side has it too, so it can be kept */
    bool *kept;
};

/* How many lines two texts have, and how many of them they start and end with alike. */
struct extent {
    int counts[2], head, tail;
};

static struct source_lines after_lines(struct source_lines text, int count) {
    while (count-- > 0)
        source_lines_next(&text);
    return text;
}

static struct extent extent_of(const struct source_lines texts[2]) {
    struct extent extent = {0};
    for (int side = 0; side < 2; side++)
        for (struct source_lines lines = texts[side]; lines.rest.length; source_lines_next(&lines))
            extent.counts[side]++;
    int fewer = extent.counts[0] < extent.counts[1] ? extent.counts[0] : extent.counts[1];
    struct source_lines old = texts[0], new = texts[1];
    while (extent.head < fewer &&
           planlatch_text_equal(source_lines_next(&old), source_lines_next(&new)))
        extent.head++;
    old = after_lines(texts[0], extent.counts[0] - fewer + extent.head);
    new = after_lines(texts[1], extent.counts[1] - fewer + extent.head);
    while (old.rest.length)
        extent.tail = planlatch_text_equal(source_lines_next(&old), source_lines_next(&new))
                          ? extent.tail + 1
                          : 0;
    return extent;
}

static int by_text(const void *a, const void *b) {
    struct planlatch_text first = (*(struct line *const *)a)->text;
    struct planlatch_text second = (*(struct line *const *)b)->text;
    if (first.length != second.length)
        return first.length < second.length ? -1 : 1;
    return memcmp(first.data, second.data, first.length);
}

/* By sorting, since lines can be chosen to collide in a hash table. */
static void identify(struct line *lines, int count) {
    AUTO_FREE struct line **sorted = alloc_zeroed((size_t)count, sizeof(struct line *));
    for (int i = 0; i < count; i++)
        sorted[i] = &lines[i];
    qsort(sorted, (size_t)count, sizeof(struct line *), by_text);
    for (int start = 0, end = 0; start < count; start = end) {
        bool shared = false;
        for (; end < count && by_text(&sorted[start], &sorted[end]) == 0; end++)
            shared |= sorted[end]->side != sorted[start]->side;
        for (int i = start; i < end; i++) {
            sorted[i]->identity = start;
            sorted[i]->shared = shared;
        }
    }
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
            *old[x]->kept = *new[x - k]->kept = true;
        if (d)
            k += comes_by_insertion(rows, d, k) ? 1 : -1;
    }
}

/* False if it takes too many edits to tell. */
static bool keep_common(struct line **old, int old_count, struct line **new, int new_count) {
    int most = old_count + new_count < DIFF_EDITS_MAX ? old_count + new_count : DIFF_EDITS_MAX;
    AUTO_FREE int *rows = alloc_zeroed((size_t)(most + 1) * (size_t)(most + 1), sizeof *rows);
    for (int d = 0; d <= most; d++) {
        for (int k = -d; k <= d; k += 2) {
            int x = start_of_run(rows, d, k);
            while (x < old_count && x - k < new_count && old[x]->identity == new[x - k]->identity)
                x++;
            *furthest(rows, d, k) = x;
            if (x >= old_count && x - k >= new_count) {
                keep_path(rows, d, k, old, new);
                return true;
            }
        }
    }
    return false;
}

/* Sets the flags of the lines between head and tail that stay. False if there are too many. */
static bool keep_middle(const struct source_lines texts[2], const struct extent *extent,
                        bool *const kept[2]) {
    int alike = extent->head + extent->tail;
    int counts[2] = {extent->counts[0] - alike, extent->counts[1] - alike};
    int count = counts[0] + counts[1];
    if (!counts[0] || !counts[1])
        return true;
    if (count > DIFF_LINES_MAX)
        return false;
    AUTO_FREE struct line *lines = alloc_zeroed((size_t)count, sizeof *lines);
    struct line *const sides[2] = {lines, lines + counts[0]};
    for (int side = 0; side < 2; side++) {
        struct source_lines rest = after_lines(texts[side], extent->head);
        for (int i = 0; i < counts[side]; i++)
            sides[side][i] = (struct line){.text = source_lines_next(&rest),
                                           .side = side,
                                           .kept = &kept[side][extent->head + i]};
    }
    identify(lines, count);

    AUTO_FREE struct line **shared = alloc_zeroed((size_t)count, sizeof(struct line *));
    int shared_counts[2] = {0};
    for (int i = 0, listed = 0; i < count; i++) {
        if (lines[i].shared) {
            shared[listed++] = &lines[i];
            shared_counts[lines[i].side]++;
        }
    }
    return keep_common(shared, shared_counts[0], shared + shared_counts[0], shared_counts[1]);
}

/* A flag for each line of a side, set for those of the head and the tail. Free it. */
static bool *kept_ends(const struct extent *extent, int side) {
    bool *kept = alloc_zeroed((size_t)extent->counts[side], sizeof *kept);
    memset(kept, true, (size_t)extent->head);
    memset(kept + extent->counts[side] - extent->tail, true, (size_t)extent->tail);
    return kept;
}

struct diff diff_of(struct planlatch_text old_text, struct planlatch_text new_text) {
    struct source_lines old = source_lines_of(old_text), new = source_lines_of(new_text);
    const struct source_lines texts[2] = {old, new};
    struct extent extent = extent_of(texts);
    int old_count = extent.counts[0], new_count = extent.counts[1];
    AUTO_FREE bool *old_kept = kept_ends(&extent, 0);
    AUTO_FREE bool *new_kept = kept_ends(&extent, 1);
    struct diff diff = {.is_rough = !keep_middle(texts, &extent, (bool *[]){old_kept, new_kept})};

    diff.lines = alloc_zeroed((size_t)old_count + (size_t)(new_count - extent.head - extent.tail),
                              sizeof *diff.lines);
    for (int i = 0, j = 0; i < old_count || j < new_count; diff.count++) {
        if (i < old_count && !old_kept[i]) {
            diff.lines[diff.count] =
                (struct diff_line){'-', ++i, 0, source_lines_next(&old), false};
            diff.removed++;
        } else if (!new_kept[j]) {
            diff.lines[diff.count] =
                (struct diff_line){'+', 0, ++j, source_lines_next(&new), false};
            diff.added++;
        } else {
            source_lines_next(&old);
            diff.lines[diff.count] =
                (struct diff_line){' ', ++i, ++j, source_lines_next(&new), false};
        }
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
