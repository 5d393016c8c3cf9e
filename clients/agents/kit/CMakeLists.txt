add_library(agent_kit STATIC
    asking.c polled_asking.c review.c review_driver.c change.c fd_watch.c origin.c
    settings_file.c tell.c)
target_link_libraries(agent_kit PUBLIC base PkgConfig::uv)
