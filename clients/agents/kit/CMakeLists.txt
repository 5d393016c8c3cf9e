add_library(agent_kit STATIC
    asking.c review.c review_driver.c change.c fd_watch.c origin.c
    hook.c proxy.c stream.c settings_file.c tell.c)
target_link_libraries(agent_kit PUBLIC base PkgConfig::uv)
