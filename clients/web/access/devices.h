/* Paired devices, and the invitations that have not been taken up. They are in one file, which
 * holds only hashes of their secrets. Any process or thread may call these. */
#pragma once

#include <planlatch/error.h>

#define DEVICE_COOKIE "__Host-planlatch"
#define DEVICE_INVITATION_MINUTES 5
#define DEVICE_UNUSED_DAYS_MAX 90

/* The folder of that file. Free it. */
char *devices_folder(struct planlatch_error *error);

/* Gives {name, code}. With no name, one is made up. */
json_t *devices_invite(const char *name, struct planlatch_error *error);

/* Uses the invitation up, and gives the device's secret. Free it. NOT_ALLOWED for a wrong code. */
char *devices_pair(const char *code, struct planlatch_error *error);

/* The name of the device that has this secret, or NULL. It only reads the file. Free it. */
char *devices_identify(const char *secret);

bool devices_note_use(const char *name, struct planlatch_error *error);

/* It works on a full disk. */
bool devices_revoke(const char *name, struct planlatch_error *error);

/* An array of {name, pairedAt, usedAt}. */
json_t *devices_list(struct planlatch_error *error);
