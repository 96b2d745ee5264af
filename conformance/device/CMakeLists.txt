gnomon_library(device
  SOURCES child_process.cc driver_client.cc identity.cc interruption.cc known_drivers.cc reply_checks.cc
    virtual_display.cc windows_launch.cc wine_session.cc
  PUBLIC gnomon::protocol
  PRIVATE fmt::fmt)

if(GNOMON_TESTS)
  add_executable(misbehaving_driver misbehaving_driver.cc)
  target_link_libraries(misbehaving_driver PRIVATE gnomon::driver_common)
  set_target_properties(misbehaving_driver PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()
gnomon_test(device SOURCES driver_client_test.cc LIBRARIES gnomon::device NEEDS misbehaving_driver)

# Without a driver these tests are still built, and fail.
gnomon_test(drivers SOURCES drivers_test.cc known_drivers_test.cc
  LIBRARIES gnomon::device gnomon::raster
  NEEDS drivers
  LABEL system)
