#pragma once

/* Prints a text as a QR code, dark on light whatever the terminal's colours. */
void qr_print(const char *text);
