add_library(opencode STATIC descriptor.c)
target_link_libraries(opencode PUBLIC extension_transport)
install_extension_modules()
