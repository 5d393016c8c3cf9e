add_subdirectory(kit)
add_subdirectory(kit/extension)

# Each folder with a descriptor.c is an agent. kit/descriptor.h says what else it must have.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */descriptor.c)
list(TRANSFORM folders REPLACE "/descriptor.c" "")
foreach(folder ${folders})
    add_subdirectory(${folder})
endforeach()

string(REPLACE "-" "_" libraries "${folders}")
list(TRANSFORM libraries APPEND _agent OUTPUT_VARIABLE descriptors)
list(JOIN descriptors ", " descriptor_names)
list(TRANSFORM descriptors PREPEND &)
list(JOIN descriptors ", " descriptor_addresses)
configure_file(registry_list.c.in registry_list.c @ONLY)

file(GLOB start_sources CONFIGURE_DEPENDS start/*.c)
add_library(agents STATIC registry.c ${start_sources}
    ${CMAKE_CURRENT_BINARY_DIR}/registry_list.c)
target_link_libraries(agents PUBLIC ${libraries})
