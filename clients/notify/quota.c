#include "quota.h"

#define DAY_MS ((int64_t)24 * 60 * 60 * 1000)
#define KEPT_FROM_EXTRAS 50

int64_t quota_left(const struct quota *quota, int64_t now) {
    return quota->noted_at / DAY_MS == now / DAY_MS ? quota->left : QUOTA_ASSUMED;
}

void quota_note(struct quota *quota, int64_t left, int64_t now) {
    *quota = (struct quota){left > 0 ? left : 0, now};
}

static int64_t time_to_reset(int64_t now) {
    return DAY_MS - now % DAY_MS;
}

int64_t quota_wait_ms(const struct quota *quota, enum quota_use use, int64_t now) {
    int64_t usable = quota_left(quota, now) - (use == QUOTA_FOR_EXTRAS ? KEPT_FROM_EXTRAS : 0);
    if (usable <= 0)
        return time_to_reset(now);
    if (usable > time_to_reset(now) / QUOTA_PACE_MS)
        return 0;
    if (use == QUOTA_FOR_EXTRAS)
        return time_to_reset(now) - usable * QUOTA_PACE_MS + 1;
    /* Others at this address may have used what was set aside, so this spreads what is left. */
    int64_t next = quota->noted_at + time_to_reset(quota->noted_at) / (usable + 1);
    return next > now ? next - now : 0;
}
