#include "handlers.h"

int main(int argc, char **argv) {
    static const struct command_binding bindings[] = {
        {"inbox", command_inbox},       {"list", command_list},
        {"show", command_show},         {"approve", command_answer},
        {"reject", command_answer},     {"jump", command_jump},
        {"prompts", command_prompts},   {"status", command_status},
        {"export", command_export},     {"delete", command_delete},
        {"complete", command_complete}, {"answer", command_answer},
        {"reply", command_reply},       {"dismiss", command_dismiss},
        {"stop", command_stop},         {"hand-back", command_hand_back},
        {"sessions", command_sessions}, {"start", command_start},
        {"resume", command_resume},     {0},
    };
    return command_main(argc, argv, bindings);
}
