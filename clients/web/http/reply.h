/* HTTP replies. All of them carry the same protective headers. */
#pragma once

#include "assets.h"

#include <microhttpd.h>
#include <planlatch/error.h>

/* Takes over the response. */
enum MHD_Result reply_send(struct MHD_Connection *connection, unsigned status, const char *type,
                           struct MHD_Response *response);

/* Takes over the result. For NULL, the reply is the error, with a status that fits its code. */
enum MHD_Result reply_result_new(struct MHD_Connection *connection, json_t *result,
                                 const struct planlatch_error *error, bool may_deflate);

/* Gives a device that has just been paired its cookie. */
enum MHD_Result reply_paired(struct MHD_Connection *connection, const char *device_secret);

enum MHD_Result reply_asset(struct MHD_Connection *connection, unsigned status,
                            const struct asset *asset);
enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status,
                              const char *sentence);
