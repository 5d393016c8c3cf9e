set(library_sources
    client.c error.c fields.c framer.c link.c message.c outcome.c paths.c plan.c request.c
    response.c summary.c value.c)

# planlatch's own programs carry the library inside them, and so start faster.
add_library(proto STATIC ${library_sources} alloc.c)
target_link_libraries(proto PUBLIC PkgConfig::jansson)
