# Each folder may use only those above it in this list.
add_subdirectory(base)
add_subdirectory(view)
add_subdirectory(agents)
add_subdirectory(setup)
add_subdirectory(notify)
add_subdirectory(tui)
add_subdirectory(web)
add_subdirectory(cli)
