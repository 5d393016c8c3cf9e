#include "write_lock.h"

#include <assert.h>
#include <stddef.h>
#include <utlist.h>

/* Most holders release from inside `granted`. The flag turns that recursion into this loop. */
static void grant(struct write_lock *lock) {
    if (lock->granting)
        return;
    lock->granting = true;
    while (lock->claims && !lock->held) {
        struct write_claim *claim = lock->claims;
        DL_DELETE(lock->claims, claim);
        lock->held = true;
        claim->granted(claim->context);
    }
    lock->granting = false;
}

void write_lock_claim(struct write_lock *lock, struct write_claim *claim) {
    DL_APPEND(lock->claims, claim);
    grant(lock);
}

void write_lock_release(struct write_lock *lock) {
    assert(lock->held);
    lock->released(lock->context);
    lock->held = false;
    grant(lock);
}
