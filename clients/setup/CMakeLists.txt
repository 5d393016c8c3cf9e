add_library(setup STATIC
    doctor.c proxy_check.c service.c setup.c trial.c)
target_link_libraries(setup PUBLIC view agents PkgConfig::curl)
