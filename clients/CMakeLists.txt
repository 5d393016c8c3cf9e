add_library(cli_core STATIC
    cli/buffer.c cli/command.c cli/command_table.c cli/complain.c cli/file.c cli/help.c
    cli/program.c)
target_link_libraries(cli_core PUBLIC proto)

add_library(agents STATIC
    agents/asking.c agents/origin.c agents/tell.c
    agents/claude-code/decision.c agents/claude-code/hook.c agents/claude-code/ledger.c
    agents/claude-code/permission.c agents/claude-code/progress.c agents/claude-code/settings.c
    agents/claude-code/transcript.c)
target_link_libraries(agents PUBLIC cli_core)

add_library(view STATIC view/editor.c view/feed.c view/safe_text.c view/wording.c)
target_link_libraries(view PUBLIC cli_core PkgConfig::utf8proc)

# It starts on an agent's critical path, so it links jansson alone and hands the rest on.
add_executable(planlatch cli/main.c cli/hook.c cli/request.c)
target_link_libraries(planlatch PRIVATE agents)

add_executable(planlatch-terminal
    cli/terminal_main.c cli/answer.c cli/complete.c cli/date.c cli/delete.c cli/export.c
    cli/filter.c cli/list.c cli/output.c cli/prompts.c cli/query.c cli/show.c
    cli/status.c cli/table.c cli/watch.c)
target_link_libraries(planlatch-terminal PRIVATE view)
