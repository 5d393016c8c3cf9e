/* Names as people type them. */
#pragma once

/* A protocol name as it may have been typed: "Exit-Only" gives exit_only. Free it. */
char *typed_name_as_meant(const char *typed);
