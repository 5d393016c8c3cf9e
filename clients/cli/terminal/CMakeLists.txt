add_executable(planlatch-terminal
    answer.c answer_options.c complete.c date.c delete.c export.c filter.c list.c main.c prompts.c
    query.c show.c status.c watch.c)
target_link_libraries(planlatch-terminal PRIVATE command_table notify tui)
