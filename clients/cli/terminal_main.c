#include "handlers.h"

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"inbox", command_inbox},       {"list", command_list},
        {"show", command_show},         {"approve", command_approve},
        {"reject", command_reject},     {"watch", command_watch},
        {"prompts", command_prompts},   {"status", command_status},
        {"export", command_export},     {"delete", command_delete},
        {"complete", command_complete}, {"setup", command_setup},
        {"doctor", command_doctor},     {0},
    };
    return command_main(argc, argv, bindings);
}
