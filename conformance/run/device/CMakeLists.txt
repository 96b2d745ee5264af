if(WIN32)
  target_sources(gnomon_run PRIVATE native/windows_launch.cc)
  # So that clang-tidy can take it alone.
  set_source_files_properties(native/windows_launch.cc TARGET_DIRECTORY gnomon_run PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(gnomon_run PRIVATE wine/windows_launch.cc wine/wine_session.cc)
endif()

# The names that gnomon_driver was given, as a list of string literals.
get_target_property(built drivers MANUALLY_ADDED_DEPENDENCIES)
list(FILTER built INCLUDE REGEX "^gnomon-driver-")
list(TRANSFORM built REPLACE "^gnomon-driver-(.*)" "\"\\1\"")
list(JOIN built "," built)
target_compile_definitions(gnomon_run PRIVATE GNOMON_BUILT_DRIVERS=${built})

if(GNOMON_TESTS)
  gnomon_test_program(misbehaving_driver SOURCES misbehaving_driver.cc LIBRARIES gnomon::driver_common)
endif()
gnomon_test(device SOURCES driver_client_test.cc LIBRARIES gnomon::run NEEDS misbehaving_driver)

# Without a driver these tests are still built, and fail.
gnomon_test(drivers SOURCES drivers_test.cc known_drivers_test.cc
  LIBRARIES gnomon::run gnomon::raster
  NEEDS drivers
  LABEL system)
