add_library(notify STATIC sender.c desktop.c news.c push.c quota.c topic.c)
target_link_libraries(notify PUBLIC view digest PkgConfig::systemd PkgConfig::curl)
