add_library(setup STATIC
    doctor.c service.c setup.c)
target_link_libraries(setup PUBLIC view agents)
