add_subdirectory(kit)
add_subdirectory(claude-code)
add_subdirectory(copilot)

add_library(agents STATIC wiring.c)
target_link_libraries(agents PUBLIC claude_code copilot)
