cmake_minimum_required(VERSION 3.21)
project(planlatch VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "One inbox for the plans that coding agents want approved")

option(PLANLATCH_TESTS "Build the tests, which need Check" OFF)
option(PLANLATCH_SANITIZE "Build with ASan, UBSan and LeakSanitizer" OFF)
option(PLANLATCH_WERROR "Treat warnings as errors" ${PLANLATCH_TESTS})

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE PLANLATCH_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -fstack-protector-strong
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${PLANLATCH_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed LINKER:-z,relro)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
if(PLANLATCH_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

add_subdirectory(proto)
add_subdirectory(daemon)
add_subdirectory(clients)
if(PLANLATCH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
