# Installs this folder's JavaScript under share/planlatch, at the path that it has under agents/, so
# that relative imports hold. The build tree has that layout too: session.mjs finds planlatch by it.
function(install_extension_modules)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/clients/agents ${CMAKE_CURRENT_SOURCE_DIR})
    file(GLOB modules CONFIGURE_DEPENDS *.mjs)
    foreach(module ${modules})
        get_filename_component(name ${module} NAME)
        configure_file(${name} ${PROJECT_BINARY_DIR}/share/planlatch/${folder}/${name} COPYONLY)
    endforeach()
    install(FILES ${modules} DESTINATION share/planlatch/${folder})
endfunction()

add_library(extension_transport STATIC events.c run.c)
target_link_libraries(extension_transport PUBLIC agent_kit)
install_extension_modules()
