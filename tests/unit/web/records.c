#include "records.h"

json_t *record_with(const char *members) {
    json_t *record = parsed("{'requestId':'p','planContent':'# Plan','summary':'Plan',"
                            "'state':'pending','via':'control','revision':1,"
                            "'createdAt':'1970-01-01T00:00:05.000Z'}");
    json_object_update(record, parsed("{%s}", members));
    return record;
}
