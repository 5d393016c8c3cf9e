/* What libnats 3.4 gets wrong about TLS. It offers no way to its OpenSSL objects, so the
 * program defines two functions of OpenSSL, which libnats then calls in place of the real ones. */
#pragma once

/* Before any call of libnats. */
void tls_workarounds_init(void);
