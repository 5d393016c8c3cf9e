add_library(terminal_commands STATIC
    answer/arguments.c answer/commands.c answer/form_text.c answer/plan_edit.c
    complete.c date.c delete.c export.c filter.c inbox.c list.c prompts.c query.c sessions.c show.c
    status.c stray_hook.c)
target_link_libraries(terminal_commands PUBLIC command_table tui)

add_program(planlatch-terminal main.c LIBRARIES terminal_commands)

# A program of its own, so that a status bar's command does not load libcurl.
if(WITH_notify)
    add_program(planlatch-watch ../watch/main.c LIBRARIES terminal_commands notify)
endif()
