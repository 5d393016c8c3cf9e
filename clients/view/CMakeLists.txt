file(GLOB sources CONFIGURE_DEPENDS *.c form/*.c terminal/*.c work/*.c)
add_library(view STATIC ${sources})
target_link_libraries(view PUBLIC base PkgConfig::utf8proc)

# The Markdown reader is apart, so that only the UIs need cmark-gfm.
if(WITH_terminal OR WITH_web)
    file(GLOB sources CONFIGURE_DEPENDS markdown/*.c)
    add_library(markdown STATIC ${sources})
    target_link_libraries(markdown PUBLIC view ${CMARK_EXTENSIONS} PkgConfig::cmark)
endif()
