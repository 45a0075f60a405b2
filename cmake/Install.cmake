# What find_package(pinochle) finds: pinochle::core, pinochle::search and the path PINOCHLE_WEIGHTS.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pinochle)
set(weights_dir ${CMAKE_INSTALL_DATADIR}/pinochle)

install(TARGETS pinochle_core pinochle_search EXPORT pinochle-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT pinochle-targets NAMESPACE pinochle:: DESTINATION ${package_dir})
install(DIRECTORY core/include/ search/include/ TYPE INCLUDE)
install(DIRECTORY bindings/pinochle_ai/weights/ DESTINATION ${weights_dir})

configure_package_config_file(cmake/pinochle-config.cmake.in pinochle-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS weights_dir)
write_basic_package_version_file(pinochle-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pinochle-config.cmake ${PROJECT_BINARY_DIR}/pinochle-config-version.cmake
        DESTINATION ${package_dir})
