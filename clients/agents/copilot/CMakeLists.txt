add_library(copilot STATIC
    bridge.c descriptor.c setup.c)
target_link_libraries(copilot PUBLIC agent_kit)

# The build tree has the installed layout, because the adapter finds planlatch from its own path.
set(modules adapter.mjs approval.mjs bridge.mjs offer.mjs outcomes.mjs review.mjs)
set(folder share/planlatch/copilot)

list(TRANSFORM modules PREPEND ${PROJECT_BINARY_DIR}/${folder}/ OUTPUT_VARIABLE copies)
foreach(module copy IN ZIP_LISTS modules copies)
    add_custom_command(OUTPUT ${copy} DEPENDS ${module} VERBATIM
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${copy})
endforeach()
add_custom_target(copilot-adapter ALL DEPENDS ${copies})
install(FILES ${modules} DESTINATION ${folder})
