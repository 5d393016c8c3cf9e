file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(fleet STATIC ${sources})
target_link_libraries(fleet PUBLIC view digest PkgConfig::nats pthread)
