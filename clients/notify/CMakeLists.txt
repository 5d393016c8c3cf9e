add_library(notify STATIC
    notify.c)
target_link_libraries(notify PUBLIC view PkgConfig::systemd)
