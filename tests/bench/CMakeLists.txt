add_executable(bench EXCLUDE_FROM_ALL
    acknowledgement.c first_screen.c fleet.c history.c hooks.c http.c longest_wait.c main.c peers.c
    pipes.c process.c report.c resources.c round_trips.c turn.c words.c)
target_link_libraries(bench PRIVATE base m PkgConfig::nats PkgConfig::sodium)
target_compile_definitions(bench PRIVATE SLOW_DISK_LIBRARY="$<TARGET_FILE:slow_disk>")
add_executable(bare_relay EXCLUDE_FROM_ALL bare_relay.c)
target_link_libraries(bare_relay PRIVATE PkgConfig::uv)
add_executable(empty EXCLUDE_FROM_ALL empty.c)
add_dependencies(bench bad_network bare_relay empty slow_disk planlatch planlatch-fleet planlatch-setup
    planlatch-terminal planlatch-web planlatchd)
