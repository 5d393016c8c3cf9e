/* cmark-gfm cannot be told to stop, and a few bytes can make it allocate without end, as for the
 * missing cells of a wide table. So it gets an allocator that jumps out of the parse at the limit.
 * Nothing is freed before the end, which makes the limit bound repeated work too. */
#include "markdown.h"

#include "proto/support/alloc.h"

#include <assert.h>
#include <cmark-gfm-core-extensions.h>
#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>
#include <string.h>

struct markdown_allocation {
    struct markdown_allocation *next;
    size_t size;
    max_align_t data[];
};

/* cmark-gfm passes its allocator no context. */
static _Thread_local struct {
    struct markdown *markdown;
    size_t bytes_left;
    jmp_buf stop;
} parsing;

static void *allocate(size_t count, size_t each) {
    assert(parsing.markdown);
    size_t size = count * each, cost = sizeof(struct markdown_allocation) + size;
    if (cost > parsing.bytes_left)
        longjmp(parsing.stop, 1);
    parsing.bytes_left -= cost;
    struct markdown_allocation *allocation = alloc_zeroed(1, cost);
    allocation->next = parsing.markdown->allocations;
    allocation->size = size;
    parsing.markdown->allocations = allocation;
    return allocation->data;
}

static void *reallocate(void *old, size_t size) {
    void *data = allocate(1, size);
    if (old) {
        size_t old_size = ((const struct markdown_allocation *)old - 1)->size;
        memcpy(data, old, old_size < size ? old_size : size);
    }
    return data;
}

static void keep_until_the_end(void *data) {
    (void)data;
}

static void parse(struct markdown *markdown, struct planlatch_text text) {
    static cmark_mem memory = {allocate, reallocate, keep_until_the_end};
    if (setjmp(parsing.stop))
        return;
    cmark_parser *parser = cmark_parser_new_with_mem(CMARK_OPT_DEFAULT, &memory);
    /* An extension with inline syntax, such as strikethrough, would write to global tables. */
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text.data, text.length);
    markdown->root = cmark_parser_finish(parser);
}

struct markdown markdown_parse(struct planlatch_text text) {
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    pthread_once(&registered, cmark_gfm_core_extensions_ensure_registered);
    struct markdown markdown = {0};
    parsing.markdown = &markdown;
    parsing.bytes_left = MARKDOWN_MEMORY_MAX;
    parse(&markdown, text);
    parsing.markdown = NULL;
    return markdown;
}

void markdown_deinit(struct markdown *markdown) {
    while (markdown->allocations) {
        struct markdown_allocation *allocation = markdown->allocations;
        markdown->allocations = allocation->next;
        free(allocation);
    }
    markdown->root = NULL;
}
