file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT assets.c VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page -DESBUILD=${ESBUILD}
        -DHIGHLIGHT_JS=${HIGHLIGHT_JS} -DOUTPUT=assets.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake languages.awk ${page_files})

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(web STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.c)
target_link_libraries(web PUBLIC markdown agents digest PkgConfig::microhttpd
    PkgConfig::qrencode PkgConfig::zlib)
