add_library(base STATIC
    buffer.c catch_up.c complain.c diff.c editor.c feed.c file.c
    fleet_status.c loop.c
    page_address.c pager.c pane.c program.c program_ask.c record.c
    source_lines.c typed.c word_diff.c)
target_link_libraries(base PUBLIC proto PkgConfig::uv)
