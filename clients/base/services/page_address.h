/* Where `planlatch web` last served the page, for the programs that link to it. No link holds a
 * secret, or can answer anything. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/error.h>
#include <planlatch/value.h>

#define PAGE_DEFAULT_PORT 7420

struct page_address {
    int port;  /* 0 if it has never been served */
    char *url; /* the proxy's, with no slash at its end; NULL for none */
    bool has_proxy_socket;
};

#define AUTO_PAGE_ADDRESS CLEANUP(page_address_deinit)

struct page_address page_address_load(void);
bool page_address_save(int port, const char *url, bool has_proxy_socket,
                       struct planlatch_error *error);
void page_address_deinit(struct page_address *address);

enum page_reader {
    PAGE_ON_THIS_MACHINE,
    PAGE_ON_A_DEVICE,
};

/* To the page of an item, a session or a prompt outcome; with no record, to the inbox. NULL if no
 * address is known. Free it. */
char *page_link(enum page_reader reader, const json_t *record);

/* "/" and the text, percent-encoded. */
struct buffer;
void page_add_segment(struct buffer *address, struct planlatch_text text);

/* What names the conversation of a turn or a session, if it has a short name. It leaves out the
 * host, since a push passes through another's server. */
void page_add_conversation(struct buffer *address, const json_t *record);

/* What follows the "#" in an item's link. A turn may be deleted before its link is opened, so that
 * names its conversation too. */
void page_add_item(struct buffer *address, const json_t *record);
