#include "tls_workarounds.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <stdint.h>

/* From OpenSSL's stable ABI. The program has OpenSSL only through libnats. */
#define SSL_ERROR_SSL 1
#define SSL_CTRL_SET_TLSEXT_HOSTNAME 55
#define OPENSSL_INIT_NO_ATEXIT 0x80000
int SSL_read(void *ssl, void *bytes, int size);
int SSL_set1_host(void *ssl, const char *host);

static struct {
    int (*read)(void *ssl, void *bytes, int size);
    int (*get_error)(const void *ssl, int result);
    int (*set1_host)(void *ssl, const char *host);
    long (*ctrl)(void *ssl, int command, long number, const void *pointer);
} real;

void tls_workarounds_init(void) {
    *(void **)&real.read = dlsym(RTLD_NEXT, "SSL_read");
    *(void **)&real.get_error = dlsym(RTLD_NEXT, "SSL_get_error");
    *(void **)&real.set1_host = dlsym(RTLD_NEXT, "SSL_set1_host");
    *(void **)&real.ctrl = dlsym(RTLD_NEXT, "SSL_ctrl");

    /* Threads of libnats that nobody can wait for may still use OpenSSL as the process exits. */
    int (*init_crypto)(uint64_t options, const void *settings);
    *(void **)&init_crypto = dlsym(RTLD_NEXT, "OPENSSL_init_crypto");
    if (init_crypto)
        init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
}

/* A broken TLS stream reads as closed. Before 3.8, libnats repeats any other failed read of the
 * login for ever, even once the socket is cut. */
int SSL_read(void *ssl, void *bytes, int size) {
    int count = real.read(ssl, bytes, size);
    return count < 0 && errno != EAGAIN && real.get_error(ssl, count) == SSL_ERROR_SSL ? 0 : count;
}

/* The name to verify is also sent, as SNI. Before 3.9, libnats sends none. SNI takes no address. */
int SSL_set1_host(void *ssl, const char *host) {
    struct in_addr address;
    if (host && *host != '[' && !inet_pton(AF_INET, host, &address))
        real.ctrl(ssl, SSL_CTRL_SET_TLSEXT_HOSTNAME, 0, host);
    return real.set1_host(ssl, host);
}
