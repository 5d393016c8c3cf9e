#include "bench.h"

#include "clients/base/system/file.h"

#include <arpa/inet.h>
#include <string.h>

struct web_server web_server_start(const char *socket) {
    AUTO_FREE char *url = NULL;
    struct web_server server = {
        .pid = process_start_reading((const char *[]){"planlatch", "web", "--socket", socket, NULL},
                                     &url)};
    char *path;
    server.port = (int)strtol(strrchr(url, ':') + 1, &path, 10);
    snprintf(server.path, sizeof server.path, "%s", path);
    return server;
}

int web_server_fetch(const struct web_server *server, const char *route, const char *body) {
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)server->port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    AUTO_CLOSE int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(connect(fd, (struct sockaddr *)&address, sizeof address) == 0, "a connection");
    /* With version 1.0, the response ends where the connection does. */
    AUTO_FREE char *request = alloc_format(
        "%s %s%s HTTP/1.0\r\nHost: localhost\r\nOrigin: http://localhost\r\n"
        "Content-Length: %zu\r\n\r\n%s",
        body ? "POST" : "GET", server->path, route, body ? strlen(body) : 0, body ? body : "");
    require(file_write_fd(fd, planlatch_text_of(request)), "an HTTP request");
    AUTO_CONTENTS struct file_contents response = {0};
    require(file_read_fd(fd, route, 1 << 30, &response, NULL) && response.length, "a response");
    return (int)strtol(response.data + strcspn(response.data, " "), NULL, 10);
}
