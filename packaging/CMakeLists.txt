# A wheel's prefix is the package's folder. What users look for goes to that of their environment.
if(SKBUILD)
  set(CMAKE_INSTALL_DATAROOTDIR ${SKBUILD_DATA_DIR}/share)
  set(scripts ${SKBUILD_SCRIPTS_DIR})
  set(executables lanesmith)
  install(TARGETS simulator_module DESTINATION .)
else()
  set(scripts bin)
  set(executables lanesmith lanesmith-opt)
endif()
include(GNUInstallDirs)

if(TARGET lanesmith-guided)
  list(APPEND executables lanesmith-guided)
endif()

option(LANESMITH_AUDITED "Leave the shared libraries of a wheel to auditwheel" OFF)
if(LANESMITH_AUDITED)
  # An old libgcc_s lacks the conversions of half floats. The unwinder stays the system's.
  set_property(TARGET ${executables} APPEND PROPERTY LINK_OPTIONS -static-libstdc++ -lgcc)
  install(TARGETS ${executables})
else()
  # Shared libraries that are not the system's, such as conda-forge's, go along. DT_RPATH, unlike
  # DT_RUNPATH, also serves those libraries, and comes before a cluster's LD_LIBRARY_PATH.
  set_target_properties(${executables} PROPERTIES INSTALL_RPATH $ORIGIN/../lib/lanesmith)
  set_property(TARGET ${executables} APPEND PROPERTY LINK_OPTIONS -Wl,--disable-new-dtags)
  install(TARGETS ${executables} RUNTIME_DEPENDENCY_SET libraries)
  install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
  install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/lanesmith
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|resolv|rt)\\.so"
    POST_EXCLUDE_REGEXES "^/(usr/)?lib")
endif()
install(PROGRAMS ${PROJECT_SOURCE_DIR}/scripts/slurm-campaign DESTINATION ${scripts} RENAME lanesmith-slurm)

set(data ${CMAKE_INSTALL_DATADIR}/lanesmith)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/targets/adapters ${PROJECT_SOURCE_DIR}/corpus/cases
                  ${PROJECT_SOURCE_DIR}/examples
  DESTINATION ${data} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(FILES lanesmith.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME lanesmith)

set(manual ${CMAKE_CURRENT_BINARY_DIR}/lanesmith.1)
add_custom_command(OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} -DLANESMITH=$<TARGET_FILE:lanesmith> -DOUTPUT=${manual}
          -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/WriteManual.cmake
  DEPENDS lanesmith WriteManual.cmake lanesmith.1.in
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# All that `cmake --install` needs, without the tests.
add_custom_target(installable DEPENDS ${executables} manual)
if(SKBUILD)
  add_dependencies(installable simulator_module)
endif()

set(CPACK_GENERATOR TXZ)
if(NOT CONDA_PREFIX)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME lanesmith-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "differential fuzzer for GPU compilers that needs no GPU")
set(CPACK_PACKAGE_DESCRIPTION "It compiles random reduction kernels with Triton, TVM, Mosaic GPU or TileLang,
runs the PTX on a race-checking simulator, and shrinks what fails.")
set(CPACK_PACKAGE_CONTACT "The lanesmith project")
set(CPACK_STRIP_FILES ON)
set(CPACK_THREADS 0)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, python3")
include(CPack)
