file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT assets.c VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page -DESBUILD=${ESBUILD}
        -DHIGHLIGHT_JS=${HIGHLIGHT_JS} -DOUTPUT=assets.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake languages.awk ${page_files})

add_library(web STATIC
    access.c api.c api_devices.c api_items.c api_lists.c browser_key.c daemon_client.c devices.c
    entrance.c events.c feed_thread.c jobs.c listener.c present.c present_text.c prompt_counter.c qr.c reply.c request.c
    server.c strangers.c streams.c ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_link_libraries(web PUBLIC markdown digest PkgConfig::microhttpd PkgConfig::qrencode PkgConfig::zlib)
