file(GLOB sources CONFIGURE_DEPENDS *.c calls/*.c hosted/*.c plans/*.c turns/*.c)
add_library(claude_code STATIC ${sources})
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)
