add_executable(planlatch-terminal
    answer.c ask_answer.c complete.c date.c delete.c export.c filter.c list.c main.c next_command.c
    plan_answer.c plan_options.c prompts.c query.c sessions.c show.c status.c watch.c)
target_link_libraries(planlatch-terminal PRIVATE command_table notify tui)
