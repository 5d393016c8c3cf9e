add_library(base STATIC
    buffer.c call.c catch_up.c complain.c diff.c editor.c feed.c file.c loop.c pager.c pane.c
    program.c record.c typed.c)
target_link_libraries(base PUBLIC proto PkgConfig::uv)
