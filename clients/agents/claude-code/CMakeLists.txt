file(GLOB sources CONFIGURE_DEPENDS *.c calls/*.c hosted/*.c mod/*.c plans/*.c turns/*.c)
add_library(claude_code STATIC ${sources})
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)

# Setup copies it from there. It is installed with the plugin's folder.
configure_file(mod/mod.mjs ${PROJECT_BINARY_DIR}/share/planlatch/claude-code/mod.mjs COPYONLY)
