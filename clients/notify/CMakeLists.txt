add_library(notify STATIC desktop.c news.c push.c topic.c)
target_link_libraries(notify PUBLIC view digest PkgConfig::systemd PkgConfig::curl)
