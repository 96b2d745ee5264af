add_subdirectory(../deqp deqp)
target_sources(gnomon_report PRIVATE ../report/diff.cc ../report/merge.cc ../report/saved_run.cc)
target_sources(gnomon PRIVATE deqp_command.cc report_command.cc)
target_link_libraries(gnomon PRIVATE gnomon::deqp)
gnomon_test(farm LABEL system
  SOURCES deqp_command_test.cc farm_test.cc
  LIBRARIES gnomon::report nlohmann_json::nlohmann_json pugixml::pugixml
  NEEDS gnomon scripted_driver)
