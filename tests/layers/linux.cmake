# Fails if a call that only Linux has is made anywhere but behind proto/support/linux.h.
#   cmake -DROOT=. -P tests/layers/linux.cmake
cmake_minimum_required(VERSION 3.21)
string(JOIN "|" only_linux "<(sys/(epoll|prctl|signalfd|inotify|eventfd|timerfd|syscall)|malloc|linux/.*)\\.h>"
    "\"/proc" "SO_PEERCRED" "O_PATH" "O_TMPFILE" "CLOCK_BOOTTIME" "[^_]fallocate\\(" "memfd_" "pidfd_"
    "SPLICE_F_")

get_filename_component(ROOT ${ROOT} ABSOLUTE)
file(GLOB_RECURSE sources ${ROOT}/proto/*.[ch] ${ROOT}/daemon/*.[ch] ${ROOT}/clients/*.[ch])
foreach(source ${sources})
    file(STRINGS ${source} lines REGEX "${only_linux}")
    if(lines)
        list(APPEND found ${source})
    endif()
endforeach()
if(NOT found STREQUAL "${ROOT}/proto/support/linux.c")
    message(FATAL_ERROR "Only proto/support/linux.c may use Linux's own calls, but these do: ${found}")
endif()
