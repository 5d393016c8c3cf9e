#include "slots.h"

#include "clients/base/daemon/record.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

#define ENDINGS_KEPT 32

void slots_deinit(struct slots *slots) {
    struct slot *slot, *next;
    DL_CONCAT(slots->waiting, slots->spent);
    DL_FOREACH_SAFE (slots->waiting, slot, next) {
        json_decref(slot->offer);
        free(slot);
    }
    *slots = (struct slots){0};
}

static struct slot *find_newest(struct slot *list, const char *request_id) {
    for (struct slot *slot = list ? list->prev : NULL; slot;
         slot = slot == list ? NULL : slot->prev)
        if (slot->offer && strcmp(record_id(slot->offer), request_id) == 0)
            return slot;
    return NULL;
}

struct slot *slots_find(const struct slots *slots, const char *request_id) {
    struct slot *waiting = find_newest(slots->waiting, request_id);
    return waiting ? waiting : find_newest(slots->spent, request_id);
}

struct slot *slots_find_waiting(const struct slots *slots, const struct hash *key) {
    struct slot *slot = slots->waiting;
    while (slot && strcmp(slot->key.hex, key->hex) != 0)
        slot = slot->next;
    return slot;
}

struct slot *slots_take_new(struct slots *slots, const struct hash *key, json_t *offer) {
    struct slot *slot = slots->spent;
    if (slots->spent_count > ENDINGS_KEPT) {
        DL_DELETE(slots->spent, slot);
        slots->spent_count--;
        json_decref(slot->offer);
    } else {
        slot = alloc_zeroed(1, sizeof *slot);
        snprintf(slot->topic, sizeof slot->topic, "item-%zu", slots->count++);
    }
    slot->key = *key;
    slot->offer = offer;
    slot->is_spent = false;
    DL_APPEND(slots->waiting, slot);
    return slot;
}

void slots_spend(struct slots *slots, struct slot *slot) {
    if (slot->is_spent)
        return;
    DL_DELETE(slots->waiting, slot);
    DL_APPEND(slots->spent, slot);
    slot->is_spent = true;
    slots->spent_count++;
}
