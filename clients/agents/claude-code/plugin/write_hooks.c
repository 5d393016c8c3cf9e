/* Run by the build, to write the plugin's hooks.json to the path that it is given. */
#include "clients/agents/claude-code/settings.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    json_auto_t *settings = claude_plugin_settings();
    if (argc == 2 && json_dump_file(settings, argv[1], JSON_INDENT(2)) == 0)
        return EXIT_SUCCESS;
    perror("cannot write hooks.json");
    return EXIT_FAILURE;
}
