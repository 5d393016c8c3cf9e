#include "bench.h"

#include "clients/base/text/buffer.h"

#include <math.h>

#define VOCABULARY 60000
#define LETTERS 26

/* The most common first. Rarer words are made up. */
static const char *const common_words[] = {
    "the",    "to",      "a",       "and",    "in",       "of",       "for",    "add",   "is",
    "with",   "test",    "that",    "it",     "file",     "on",       "new",    "use",   "from",
    "each",   "update",  "when",    "if",     "not",      "function", "tests",  "run",   "check",
    "remove", "call",    "error",   "should", "existing", "change",   "return", "user",  "keep",
    "module", "config",  "data",    "step",   "move",     "request",  "before", "after", "value",
    "make",   "handler", "type",    "build",  "list",     "query",    "verify", "cache", "server",
    "index",  "job",     "key",     "log",    "option",   "path",     "schema", "table", "version",
    "write",  "branch",  "default", "group",
};

static void add_spelling(struct buffer *text, unsigned long number) {
    for (; number; number /= LETTERS)
        buffer_add(text,
                   (struct planlatch_text){&"abcdefghijklmnopqrstuvwxyz"[number % LETTERS], 1});
}

/* Multiplying by a number that shares no factor with the range scatters, and never repeats. */
static void add_made_up_word(struct buffer *text, unsigned long number, unsigned long range) {
    add_spelling(text, range + number * 2654435761UL % range);
}

static void add_word(struct buffer *text, size_t rank) {
    if (rank < COUNT_OF(common_words))
        buffer_add_string(text, common_words[rank]);
    else
        add_made_up_word(text, rank, (unsigned long)pow(LETTERS, (double)(4 + rank % 5)));
}

char *prose_rare_words(void) {
    struct buffer words = {0};
    add_word(&words, VOCABULARY / 20 + 1);
    buffer_add_string(&words, " ");
    add_word(&words, VOCABULARY / 10 + 2);
    return buffer_take(&words);
}

/* Zipf's law: the word of rank N is a Nth as common as the first. drand48 starts the same each run.
 */
static void add_words(struct buffer *text, long count) {
    for (long i = 0; i < count; i++) {
        if (i)
            buffer_add_string(text, " ");
        add_word(text, (size_t)pow(VOCABULARY, drand48()) - 1);
    }
}

char *prose_literal(size_t bytes) {
    struct buffer plan = {0};
    buffer_add_string(&plan, "\"# ");
    add_words(&plan, 5);
    for (unsigned line = 0; plan.length < bytes; line++) {
        if (line % 8 == 0) {
            buffer_add_string(&plan, "\\n\\n## ");
            add_words(&plan, 3);
            buffer_add_string(&plan, "\\n");
        }
        buffer_add_format(&plan, "\\n%u. ", line % 8 + 1);
        add_words(&plan, 3 + lrand48() % 8);
        buffer_add_string(&plan, " `");
        add_words(&plan, 1);
        buffer_add_string(&plan, "`, ");
        add_words(&plan, 3 + lrand48() % 8);
        buffer_add_string(&plan, ".");
    }
    buffer_add_string(&plan, "\"");
    return buffer_take(&plan);
}

char *distinct_words_literal(size_t bytes, const char *last_word) {
    struct buffer plan = {0};
    buffer_add_string(&plan, "\"# Words\\n");
    for (unsigned long number = 0; plan.length < bytes; number++) {
        add_made_up_word(&plan, number, (unsigned long)pow(LETTERS, 6));
        buffer_add_string(&plan, " ");
    }
    buffer_add_format(&plan, "%s\"", last_word);
    return buffer_take(&plan);
}
