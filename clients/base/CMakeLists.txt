file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(base STATIC ${sources})
target_link_libraries(base PUBLIC proto PkgConfig::uv)
