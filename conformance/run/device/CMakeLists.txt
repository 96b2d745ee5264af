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
