add_library(base STATIC
    buffer.c catch_up.c complain.c editor.c feed.c file.c loop.c pager.c
    program.c record.c typed.c)
target_link_libraries(base PUBLIC proto PkgConfig::uv)
