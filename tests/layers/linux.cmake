# Fails if something that only Linux has is used anywhere but in proto/support/linux*.c.
#   cmake -DROOT=. -P tests/layers/linux.cmake
cmake_minimum_required(VERSION 3.21)

# Each rule is a pattern, and then a line that the pattern must catch.
set(rules
    "<(sys/(epoll|prctl|signalfd|inotify|fanotify|eventfd|timerfd|syscall|sendfile)|malloc|linux/.*)\\.h>"
        "#include <sys/inotify.h>"
    "[\"'`]/(proc|sys)[/\"'`]" "opendir(\"/proc\")"
    "\"(cmdline|environ|fd/[^\"]*)\"| \\(deleted\\)\"" "read_about(pid, \"cmdline\")"
    "F_OFD_|F_[GS]ETPIPE_SZ" "fcntl(fd, F_OFD_SETLK, &lock)"
    "sun_path( \\+ 1|\\[[01]\\])" "strcpy(address.sun_path + 1, name)"
    "SO_PEERCRED|SO_PASSCRED|struct ucred|POLLRDHUP" "struct ucred peer"
    "(^|[^_a-z])(accept4|fallocate|syscall|prctl|tee|statx|renameat2|gettid) ?\\(" "accept4(fd, 0, 0, 0)"
    "(inotify|pidfd|memfd|timerfd)_|epoll_(create|ctl|p?wait)|(signal|event)fd\\(" "inotify_init1(0)"
    "O_PATH|O_TMPFILE|SPLICE_F_|CLOCK_BOOTTIME" "open(path, O_PATH)"
    "program_invocation_|mallopt|malloc_trim" "puts(program_invocation_name)")
while(rules)
    list(POP_FRONT rules pattern example)
    if(NOT example MATCHES "${pattern}")
        message(FATAL_ERROR "${pattern} does not catch ${example}")
    endif()
    list(APPEND patterns "${pattern}")
endwhile()

get_filename_component(ROOT ${ROOT} ABSOLUTE)
file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/include/*.h ${ROOT}/proto/*.[ch]
    ${ROOT}/daemon/*.[ch] ${ROOT}/clients/*.[ch] ${ROOT}/clients/agents/*.mjs)
if(NOT proto/support/linux.c IN_LIST sources)
    message(FATAL_ERROR "The Linux layer is not in ${ROOT}.")
endif()
list(FILTER sources EXCLUDE REGEX "^proto/support/linux[a-z_]*\\.c$")
foreach(source ${sources})
    file(READ ${ROOT}/${source} text)
    foreach(pattern IN LISTS patterns)
        if(text MATCHES "${pattern}")
            message(SEND_ERROR "${source} has ${CMAKE_MATCH_0}, which belongs in proto/support/linux*.c.")
        endif()
    endforeach()
endforeach()
