#pragma once

/* The absolute path of a file, given relative to the folder that this program is in. Free it. */
char *program_path(const char *name);
