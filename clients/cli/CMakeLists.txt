add_library(command_table STATIC command.c command_table.c help.c)
target_link_libraries(command_table PUBLIC agents)

# It starts on an agent's critical path, so it links little and hands the rest on.
add_executable(planlatch main.c agent_commands.c ask.c request.c script_asking.c)
target_link_libraries(planlatch PRIVATE command_table)

add_executable(planlatch-setup setup_main.c)
target_link_libraries(planlatch-setup PRIVATE command_table setup)

add_executable(planlatch-web web_devices.c web_link.c web_main.c)
target_link_libraries(planlatch-web PRIVATE command_table web)

add_executable(planlatch-fleet fleet_main.c)
target_link_libraries(planlatch-fleet PRIVATE command_table fleet)

add_subdirectory(terminal)
