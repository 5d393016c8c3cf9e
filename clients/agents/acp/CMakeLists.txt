file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(acp STATIC ${sources})
target_link_libraries(acp PUBLIC agent_kit)
