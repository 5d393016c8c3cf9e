/* Makes a server's daily number of messages last until ntfy resets it, at midnight UTC. One message
 * is set aside for each ten minutes that are left of the day, and the rest go without delay.
 * Times are those of planlatch_time_now. */
#pragma once

#include <stdint.h>

#define QUOTA_ASSUMED 250 /* ntfy.sh's, until a server tells its own */
#define QUOTA_PACE_MS ((int64_t)10 * 60 * 1000)

enum quota_use {
    QUOTA_FOR_NEWS,
    QUOTA_FOR_EXTRAS, /* reminders and withdrawals, which get only what news can spare */
};

/* It starts as all zeros. */
struct quota {
    int64_t left, noted_at;
};

int64_t quota_left(const struct quota *quota, int64_t now);

/* After each message, and each that was refused for the quota's sake. */
void quota_note(struct quota *quota, int64_t left, int64_t now);

/* How long such a message must wait. */
int64_t quota_wait_ms(const struct quota *quota, enum quota_use use, int64_t now);
