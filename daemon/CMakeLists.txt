pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET GLOBAL sqlite3)

# Everything but start-up, so that tests and fuzzers can drive it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS background/*.c inbox/*.c net/*.c rpc/*.c search/*.c store/*.c)
add_library(daemon_core STATIC lock.c log.c ${sources})
target_link_libraries(daemon_core PUBLIC digest PkgConfig::uv PkgConfig::sqlite PkgConfig::utf8proc)

add_executable(planlatchd main.c server.c supervisor.c upkeep.c)
target_link_libraries(planlatchd PRIVATE daemon_core)
