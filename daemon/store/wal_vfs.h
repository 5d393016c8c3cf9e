/* SQLite's own file layer, changed in one way: a write-ahead log starts over only in an empty file.
 *
 * SQLite would write a new log over the old one, and must sync the new header first. Otherwise a
 * power cut could leave the old header in front of half of the old log, which corrupts the
 * database. A file that was emptied has no old log, so a commit is safe with no sync at all. */
#pragma once

/* Sets SQLite up on the first call, which must come before any other use of it. */
const char *wal_vfs_name(void);
