add_library(cli_core STATIC
    cli/buffer.c cli/command.c cli/command_table.c cli/complain.c cli/file.c cli/help.c
    cli/program.c)
target_link_libraries(cli_core PUBLIC proto)

set(claude agents/claude-code)
add_library(agents STATIC
    agents/asking.c agents/origin.c agents/tell.c agents/copilot/bridge.c
    ${claude}/decision.c ${claude}/hook.c ${claude}/ledger.c ${claude}/outcomes.c
    ${claude}/permission.c ${claude}/progress.c ${claude}/prompt_watch.c ${claude}/review.c
    ${claude}/settings.c ${claude}/transcript.c
    ${claude}/hosted/frames.c ${claude}/hosted/models.c ${claude}/hosted/plan.c
    ${claude}/hosted/relay.c ${claude}/hosted/run.c ${claude}/hosted/stream.c ${claude}/hosted/tap.c)
foreach(file .claude-plugin/plugin.json hooks/hooks.json)
    configure_file(${claude}/plugin/${file} ${PROJECT_BINARY_DIR}/share/planlatch/claude-code/${file} COPYONLY)
endforeach()
install(DIRECTORY ${claude}/plugin/ DESTINATION share/planlatch/claude-code)
target_link_libraries(agents PUBLIC cli_core)
add_subdirectory(agents/copilot)

add_library(view STATIC
    view/blocks.c view/carry.c view/diff.c view/document.c view/editor.c view/feed.c view/layout.c
    view/layout_document.c view/layout_table.c view/safe_text.c view/spans.c view/styled.c
    view/wording.c)
target_link_libraries(view PUBLIC cli_core PkgConfig::utf8proc cmark-gfm-extensions PkgConfig::cmark)

# It starts on an agent's critical path, so it links jansson alone and hands the rest on.
add_executable(planlatch cli/main.c cli/agent_commands.c cli/request.c)
target_link_libraries(planlatch PRIVATE agents)

add_executable(planlatch-terminal
    cli/terminal_main.c cli/answer.c cli/complete.c cli/date.c cli/delete.c cli/export.c
    cli/filter.c cli/list.c cli/notify.c cli/output.c cli/prompts.c cli/query.c cli/show.c
    cli/status.c cli/table.c cli/watch.c
    setup/change.c setup/doctor.c setup/service.c setup/settings_file.c setup/setup.c setup/wiring.c
    ${claude}/setup.c agents/copilot/setup.c
    tui/answering.c tui/app.c tui/draft.c tui/frame.c tui/input.c tui/jump.c tui/lists.c
    tui/lists_draw.c tui/open_plan.c tui/open_plan_draw.c tui/open_plan_keys.c
    tui/open_plan_layout.c tui/screen.c tui/seen.c)
# resolv has glibc's base64, for the clipboard.
target_link_libraries(planlatch-terminal PRIVATE view agents PkgConfig::curses PkgConfig::systemd resolv)

add_subdirectory(web)
