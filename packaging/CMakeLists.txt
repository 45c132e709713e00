install(TARGETS ringside)
install(FILES ringside.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ../resources/ringside.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

add_custom_command(OUTPUT ringside.1.gz DEPENDS ringside.1
                   COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/ringside.1 > ringside.1.gz)
add_custom_target(manual_page DEPENDS ringside.1.gz)
add_dependencies(ringside manual_page)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ringside.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ringside project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_PACKAGE_DESCRIPTION
    "Ringside runs a ring buffer, a sliding window and a notify queue on real
threads and draws them. It searches their interleavings, times them, teaches
with them, and opens HAProxy's ring files. The structures come with it as a
C++23 header library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded as it runs, so no scan of the program finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-inter, fonts-dejavu-core")
include(CPack)
