add_library(agent_kit STATIC
    asking.c change.c origin.c settings_file.c tell.c)
target_link_libraries(agent_kit PUBLIC base)
