/* HTTP replies. All of them carry the same protective headers. */
#pragma once

#include "assets.h"

#include <microhttpd.h>

/* Takes over the response. */
enum MHD_Result reply_send(struct MHD_Connection *connection, unsigned status, const char *type,
                           struct MHD_Response *response);

bool reply_may_be_in(struct MHD_Connection *connection, const char *encoding);

/* Takes over the text. With a `device_secret`, it sets that as the device's cookie. */
enum MHD_Result reply_json(struct MHD_Connection *connection, char *text,
                           const char *device_secret);

/* Takes over the bytes. */
enum MHD_Result reply_deflated_json(struct MHD_Connection *connection, char *bytes, size_t length);

/* The file of the page at a path, or NULL. */
const struct asset *asset_at(const char *path);
enum MHD_Result reply_asset(struct MHD_Connection *connection, unsigned status,
                            const struct asset *asset);

/* It makes no copy, so the sentence must last as long as the request. */
enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status,
                              const char *sentence);
