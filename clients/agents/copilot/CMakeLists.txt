add_library(copilot STATIC descriptor.c setup.c)
target_link_libraries(copilot PUBLIC extension_transport)
install_extension_modules()
