# The plugin through which `planlatch run` adds its hooks. The build tree has the installed layout.
set(plugin ${PROJECT_BINARY_DIR}/share/planlatch/claude-code)
configure_file(plugin.json ${plugin}/.claude-plugin/plugin.json COPYONLY)

add_executable(write_claude_hooks write_hooks.c)
target_link_libraries(write_claude_hooks PRIVATE claude_code)
set_target_properties(write_claude_hooks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
add_custom_command(OUTPUT ${plugin}/hooks/hooks.json DEPENDS write_claude_hooks VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${plugin}/hooks
    COMMAND write_claude_hooks ${plugin}/hooks/hooks.json)
add_custom_target(claude-plugin ALL DEPENDS ${plugin}/hooks/hooks.json)

install(DIRECTORY ${plugin} DESTINATION share/planlatch)
