file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(terminal_commands STATIC ${sources})
target_link_libraries(terminal_commands PUBLIC command_table tui)

add_program(planlatch-terminal main.c LIBRARIES terminal_commands)

# A program of its own, so that a status bar's command does not load libcurl.
if(WITH_notify)
    add_program(planlatch-watch ../watch/news_filter.c ../watch/main.c
        LIBRARIES terminal_commands notify)
endif()
