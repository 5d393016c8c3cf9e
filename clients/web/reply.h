/* HTTP replies. All of them carry the same protective headers. */
#pragma once

#include <microhttpd.h>
#include <planlatch/value.h>

/* Takes over the response. */
enum MHD_Result reply_send(struct MHD_Connection *connection, unsigned status, const char *type,
                           struct MHD_Response *response);

/* These make no copy, so the text must last as long as the request. */
enum MHD_Result reply_text(struct MHD_Connection *connection, unsigned status, const char *type,
                           struct planlatch_text text);
enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status,
                              const char *sentence);
