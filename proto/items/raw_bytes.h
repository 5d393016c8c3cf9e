/* JSON holds only UTF-8, and a file or its name may hold any bytes. So each byte that is not UTF-8
 * travels as a private character, U+10FF00 plus its value. The bytes of those characters themselves
 * do too, so nothing is ambiguous. Not part of the public API. */
#pragma once

#include <planlatch/value.h>
#include <stdio.h>

/* A JSON string. */
json_t *raw_bytes_encode(struct planlatch_text bytes);

/* Writes the bytes that such a string stands for. */
void raw_bytes_write(FILE *out, struct planlatch_text encoded);

/* The byte that the start of such a string stands for, or 0 if it starts with a real character. */
unsigned char raw_bytes_first(struct planlatch_text encoded);
#define RAW_BYTE_SIZE 4
