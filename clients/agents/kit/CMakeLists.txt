add_library(agent_kit STATIC
    asking.c change.c edit_detail.c fd_watch.c hook.c json_text.c origin.c proxy.c reporter.c
    repository.c review.c review_driver.c settings_file.c stream.c tell.c)
target_link_libraries(agent_kit PUBLIC base PkgConfig::uv)
