#include "plan_paths.h"

#include "proto/fields.h"
#include "proto/items/raw_bytes.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

/* These keep the time linear, in the plan and in the paths. */
#define WORD_BYTES_MAX 512
#define WORDS_MAX 50000
#define PATTERNS_MAX 32
#define STARS_MAX 4
#define PARTS_MAX 32 /* of a path that are looked at, from its end */

#define UNTOUCHED_MAX 200

enum {
    NAMES_FOLDERS = 1, /* and not only files */
    IS_SURE = 2,       /* it is a path, even if there is no such file */
    IS_TOUCHED = 4,
};

/* A word that starts with a slash is anchored at the root. Each is {flags, found?}, where `found`
 * is the one path that it stands for, or true if there are several. */
struct plan_paths {
    json_t *words, *patterns;
    const char *root, *folder;
};

static int flags_of(const json_t *word) {
    return (int)fields_peek_integer(word, "flags");
}

static void add_flags(json_t *word, int flags) {
    fields_put_new(word, "flags", json_integer(flags_of(word) | flags));
}

static void keep(json_t *words, size_t count_max, const char *text, int flags) {
    if (!json_object_get(words, text) && json_object_size(words) < count_max)
        json_object_set_new(words, text, json_object());
    add_flags(json_object_get(words, text), flags);
}

static bool has_extension(const char *path) {
    const char *dot = strrchr(basename(path), '.');
    return dot && isalpha((unsigned char)dot[1]);
}

/* Resolves "." and "..", and gives a slash and the path from the root. NULL if it is outside. */
static char *anchor(const struct plan_paths *paths, const char *folder, const char *word) {
    AUTO_FREE char *whole = alloc_format("%s/%s", word[0] == '/' ? "" : folder, word);
    AUTO_FREE char *resolved = alloc_zeroed(strlen(whole) + 2, 1);
    char *end = resolved;
    for (char *rest = whole, *part; (part = strsep(&rest, "/"));) {
        if (strcmp(part, "..") == 0 && end > resolved)
            *(end = strrchr(resolved, '/')) = '\0';
        else if (*part && strcmp(part, ".") != 0)
            end = stpcpy(stpcpy(end, "/"), part);
    }
    const char *inside = string_after(resolved, paths->root);
    return inside && *inside == '/' ? alloc_format("%s", inside) : NULL;
}

static void add_path(struct plan_paths *paths, char *word, bool is_code) {
    bool has_slash = strchr(word, '/');
    size_t length = strlen(word), stars = 0, letters = 0;
    bool is_folder = length && word[length - 1] == '/';
    word[length - is_folder] = '\0';
    for (const char *at = word; *at; at++) {
        stars += *at == '*';
        letters += isalnum((unsigned char)*at) || (unsigned char)*at > 127;
    }
    if (!letters || strstr(word, "://") || word[0] == '~' ||
        !(is_code || has_slash || strchr(word, '.') || isupper((unsigned char)word[0])))
        return;
    bool is_anchored = word[0] == '/' || string_after(word, "./") || string_after(word, "../");
    AUTO_FREE char *path =
        is_anchored ? anchor(paths, paths->folder, word) : alloc_format("%s", word);
    /* "./" may also mean the root. */
    AUTO_FREE char *from_root =
        word[0] == '.' && is_anchored ? anchor(paths, paths->root, word) : NULL;
    if (from_root)
        keep(paths->words, WORDS_MAX, from_root, NAMES_FOLDERS);
    if (!path)
        return;
    bool is_sure = has_slash && has_extension(path) && !strchr(path, ' ');
    if (!stars)
        keep(paths->words, WORDS_MAX, path,
             (is_code || has_slash ? NAMES_FOLDERS : 0) | (is_sure ? IS_SURE : 0));
    else if (stars <= STARS_MAX && (has_slash || has_extension(path)))
        keep(paths->patterns, PATTERNS_MAX, path, 0);
}

static size_t count_of(const char *word, char letter) {
    size_t count = 0;
    for (; *word; word++)
        count += *word == letter;
    return count;
}

/* Takes off the punctuation and the emphasis around a word, and a place in the file such as :12.
 * Brackets that are part of a path stay, as in app/[id]/page.tsx. */
static char *trim(char *word) {
    for (char *end = strchr(word, '\0'); end > word; *end = '\0') {
        char first = *word, last = end[-1];
        bool is_wrapped =
            end - word > 1 && ((first == last && strchr("*_", first)) ||
                               (first == '(' && last == ')') || (first == '[' && last == ']'));
        if (is_wrapped)
            word++, end--;
        else if (strchr(".,:!?", last) ||
                 (last == ')' && count_of(word, ')') > count_of(word, '(')) ||
                 (last == ']' && count_of(word, ']') > count_of(word, '[')) ||
                 (last == '*' && end - word > 2 && end[-2] == '*' && end[-3] != '/' && end--))
            end--;
        else if ((first == '(' && !strchr(word, ')')) || (first == '[' && !strchr(word, ']')) ||
                 (first == '*' && word[1] == '*' && word[2] != '/' && word++))
            word++;
        else
            break;
    }
    char *place = strpbrk(word, ":#");
    if (place && !string_after(place, "://"))
        *place = '\0';
    return word;
}

/* One pair of braces is spelled out, as in src/list.{c,h}. */
static void add_word(struct plan_paths *paths, struct planlatch_text text, bool is_code) {
    if (!text.length || text.length > WORD_BYTES_MAX)
        return;
    AUTO_FREE char *copy = alloc_string(text);
    char *word = trim(copy), *choices = strchr(word, '{');
    char *after = choices ? strchr(choices, '}') : NULL;
    if (!after) {
        for (char *part; (part = strsep(&word, ","));)
            add_path(paths, part, is_code);
        return;
    }
    *choices++ = *after++ = '\0';
    for (const char *choice; (choice = strsep(&choices, ","));) {
        AUTO_FREE char *spelled = alloc_format("%s%s%s", word, choice, after);
        add_path(paths, spelled, is_code);
    }
}

/* The bytes of what stands between words; 0 if there is none here. */
static size_t gap_at(const char *at, const char *end) {
    if (isspace((unsigned char)*at) || strchr("`\"'|<>;=", *at))
        return 1;
    if (end - at >= 2 && memcmp(at, "](", 2) == 0)
        return 2;
    /* Typographic dashes, quotes and arrows, and the lines that a tree of files is drawn with. */
    if (end - at >= 3 && (unsigned char)*at == 0xE2 && (unsigned char)at[1] <= 0x95)
        return 3;
    static const char others[] = "\u00A0\u3000«»¿¡،、。・「」『』【】《》（），：；！？";
    size_t length = (unsigned char)*at < 0xC0 ? 0 : (unsigned char)*at < 0xE0 ? 2 : 3;
    return length && (size_t)(end - at) >= length && memmem(others, strlen(others), at, length)
               ? length
               : 0;
}

/* By a character's first byte: Chinese, Japanese or Korean, which put no space around a path. */
static bool is_unspaced(char first) {
    return (unsigned char)first >= 0xE3 && (unsigned char)first <= 0xED;
}

/* Whether prose and a path meet here with no gap, as in まずsrc/cart.jsを or cart.js(twice). */
static bool is_word_boundary(const char *word, const char *at, bool has_slash) {
    if (isalnum((unsigned char)*at))
        return !has_slash && at - word >= 3 && is_unspaced(at[-3]);
    if (!is_unspaced(*at) && *at != '(')
        return false;
    const char *extension = at;
    while (extension > word && isalnum((unsigned char)extension[-1]))
        extension--;
    return extension > word && extension < at && extension[-1] == '.';
}

static void add_line(struct plan_paths *paths, struct planlatch_text line) {
    const char *end = line.data + line.length, *word = line.data, *code = NULL, *slash = NULL;
    for (const char *at = line.data; at <= end;) {
        size_t gap = at == end ? 1 : gap_at(at, end);
        if (!gap && (code || !is_word_boundary(word, at, slash && slash >= word))) {
            slash = *at == '/' ? at : slash;
            at++;
            continue;
        }
        bool is_tick = at < end && *at == '`';
        if (is_tick && code)
            add_word(paths, (struct planlatch_text){code, (size_t)(at - code)}, true);
        /* In a command, `make test` names no folder. */
        add_word(paths, (struct planlatch_text){word, (size_t)(at - word)}, false);
        if (at == end)
            break;
        word = at += gap;
        if (is_tick)
            code = code ? NULL : at;
    }
}

struct plan_paths *plan_paths_new(struct planlatch_text plan, const char *root,
                                  const char *folder) {
    struct plan_paths *paths = alloc_zeroed(1, sizeof *paths);
    *paths = (struct plan_paths){json_object(), json_object(), root, folder};
    plan = planlatch_text_trim(plan);
    for (struct planlatch_text line; planlatch_text_next_line(&plan, &line);)
        add_line(paths, line);
    return paths;
}

void plan_paths_free(struct plan_paths *paths) {
    json_decref(paths->words);
    json_decref(paths->patterns);
    free(paths);
}

static void note_match(json_t *word, struct planlatch_text named, bool has_changed) {
    if (has_changed)
        add_flags(word, IS_TOUCHED);
    const json_t *found = json_object_get(word, "found");
    if (!found)
        fields_put_new(word, "found", json_stringn_nocheck(named.data, named.length));
    else if (json_is_string(found) && !planlatch_text_equal(planlatch_text_of_json(found), named))
        fields_put_new(word, "found", json_true());
}

/* `path` starts with a slash. A word may be any run of its parts. */
static bool match_words(const struct plan_paths *paths, const char *path,
                        const char *const *slashes, size_t count, bool has_changed) {
    bool is_named = false;
    for (size_t last = 1; last < count; last++) {
        for (size_t first = 0; first <= last; first++) {
            const char *start = first == last ? path : slashes[first] + 1;
            json_t *word = json_object_getn(paths->words, start, (size_t)(slashes[last] - start));
            bool is_folder = *slashes[last];
            if (!word || (is_folder && !(flags_of(word) & NAMES_FOLDERS)))
                continue;
            is_named = true;
            note_match(
                word,
                (struct planlatch_text){path + 1, (size_t)(slashes[last] - path) - !is_folder},
                has_changed);
        }
    }
    return is_named;
}

static bool fits(const char *pattern, const char *path) {
    const char *any_depth = strstr(pattern, "**");
    if (!any_depth)
        return fnmatch(pattern, path, FNM_PATHNAME) == 0;
    /* Between slashes, two stars may also stand for no folder at all. */
    AUTO_FREE char *flat = alloc_format("%.*s%s", (int)(any_depth - pattern), pattern,
                                        any_depth + (any_depth[2] == '/' ? 3 : 1));
    return fnmatch(pattern, path, 0) == 0 || fnmatch(flat, path, FNM_PATHNAME) == 0;
}

static bool match(struct plan_paths *paths, const char *name, bool has_changed) {
    AUTO_FREE char *path = alloc_format("/%s", name);
    const char *slashes[PARTS_MAX + 1], **first = slashes + COUNT_OF(slashes);
    for (const char *at = strchr(path, '\0'); at && first > slashes;
         at = memrchr(path, '/', (size_t)(at - path)))
        *--first = at;
    size_t count = (size_t)(slashes + COUNT_OF(slashes) - first);
    bool is_named = match_words(paths, path, first, count, has_changed);
    const char *pattern;
    json_t *word;
    json_object_foreach (has_changed ? paths->patterns : NULL, pattern, word) {
        for (size_t i = 0; i + 1 < count; i++) {
            if (fits(pattern, pattern[0] == '/' ? path : first[i] + 1)) {
                add_flags(word, IS_TOUCHED);
                is_named = true;
                break;
            }
        }
    }
    return is_named;
}

bool plan_paths_take_changed(struct plan_paths *paths, const char *path) {
    return match(paths, path, true);
}

void plan_paths_take_present(struct plan_paths *paths, const char *path) {
    match(paths, path, false);
}

json_t *plan_paths_untouched(const struct plan_paths *paths) {
    json_t *untouched = json_array(), *word;
    json_auto_t *seen = json_object();
    const char *text;
    json_object_foreach (paths->words, text, word) {
        const json_t *found = json_object_get(word, "found");
        const char *path = json_is_string(found) ? json_string_value(found) : text + (*text == '/');
        if (flags_of(word) & IS_TOUCHED || !(found || flags_of(word) & IS_SURE) ||
            json_object_get(seen, path) || json_array_size(untouched) == UNTOUCHED_MAX ||
            strlen(path) > WORD_BYTES_MAX)
            continue;
        json_object_set_nocheck(seen, path, json_true());
        json_array_append_new(untouched, raw_bytes_encode(planlatch_text_of(path)));
    }
    json_object_foreach (paths->patterns, text, word)
        if (!(flags_of(word) & IS_TOUCHED) && strchr(text, '/'))
            json_array_append_new(untouched, json_string(text + (*text == '/')));
    return untouched;
}
