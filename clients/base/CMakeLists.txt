add_library(base STATIC
    buffer.c complain.c editor.c feed.c file.c program.c typed.c)
target_link_libraries(base PUBLIC proto PkgConfig::uv)
