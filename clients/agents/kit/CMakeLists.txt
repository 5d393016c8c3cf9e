file(GLOB sources CONFIGURE_DEPENDS daemon/*.c hooks/*.c items/*.c proxy/*.c session/*.c settings/*.c
    work/*.c)
add_library(agent_kit STATIC ${sources})
target_link_libraries(agent_kit PUBLIC base PkgConfig::uv)
