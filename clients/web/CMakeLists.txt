pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75)

file(GLOB page_files CONFIGURE_DEPENDS page/*.css page/*.html page/*.js page/*.svg)
add_custom_command(OUTPUT assets.c VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=assets.c
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${page_files})

add_library(web STATIC
    access.c api.c api_waits.c daemon_client.c events.c feed_thread.c jobs.c listener.c present.c
    present_text.c prompt_counter.c reply.c request.c server.c streams.c
    ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_link_libraries(web PUBLIC view digest PkgConfig::microhttpd PkgConfig::uv)
