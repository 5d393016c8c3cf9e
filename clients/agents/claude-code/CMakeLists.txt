file(GLOB sources CONFIGURE_DEPENDS *.c calls/*.c hosted/*.c mod/*.c plans/*.c turns/*.c)
add_library(claude_code STATIC ${sources})
target_link_libraries(claude_code PUBLIC agent_kit)

add_subdirectory(plugin)

# The mod is built in, so that the static planlatch can install it too.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS mod/mod.mjs)
file(READ mod/mod.mjs mod HEX)
string(REGEX REPLACE ".." "0x\\0," mod ${mod})
file(CONFIGURE OUTPUT mod_bytes.inc CONTENT "${mod}0\n")
target_include_directories(claude_code PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
