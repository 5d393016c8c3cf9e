# What `cmake --install`, the uninstall target and the .deb hold, beside the clients' programs.
install(TARGETS planlatchd libplanlatch)
install(DIRECTORY include/planlatch TYPE INCLUDE)
install(FILES proto/openrpc.json DESTINATION ${CMAKE_INSTALL_DATADIR}/planlatch)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
# The page has a copy of it built in. A system that leaves out documentation has no such file.
install(FILES /usr/share/doc/libjs-highlight.js/copyright TYPE DOC RENAME copyright.highlight.js
    OPTIONAL)
install(DIRECTORY docs TYPE DOC PATTERN man EXCLUDE)

file(RELATIVE_PATH PREFIX_FROM_PKGCONFIG ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(proto/planlatch.pc.in planlatch.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/planlatch.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(CODE "set(UNIT_BINDIR \"${CMAKE_INSTALL_BINDIR}\")")
install(SCRIPT systemd/install_units.cmake)

set(completions clients/cli/completions)
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${completions}/planlatch.bash DESTINATION ${data}/bash-completion/completions RENAME planlatch)
install(FILES ${completions}/planlatch.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh reads vendor-completions under /usr, and site-functions elsewhere.
install(FILES ${completions}/_planlatch DESTINATION ${data}/zsh/site-functions)
install(FILES ${completions}/_planlatch DESTINATION ${data}/zsh/vendor-completions)

if(WITH_man)
    set(pages planlatch.1 planlatchd.1)
endif()
foreach(page ${pages})
    set(source ${PROJECT_SOURCE_DIR}/docs/man/${page}.scd)
    add_custom_command(OUTPUT ${page} COMMAND ${SCDOC} < ${source} > ${page} DEPENDS ${source})
    add_custom_target(man-${page} ALL DEPENDS ${page})
    install(FILES ${PROJECT_BINARY_DIR}/${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

add_custom_target(uninstall VERBATIM
    COMMAND sh -c "sed \"s|^|$DESTDIR|\" install_manifest.txt | xargs -d '\\n' rm -fv --")

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The planlatch authors")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A sidecar daemon that takes plans from coding agents over a Unix socket,\nshows them in a terminal or a browser, and carries the answer back.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "systemd, less")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libjansson-dev, socat, tmux")
include(CPack)
