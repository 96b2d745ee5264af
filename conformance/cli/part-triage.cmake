add_subdirectory(../triage triage)
target_sources(gnomon PRIVATE explain_command.cc reduce_command.cc triage_subject.cc)
target_link_libraries(gnomon PRIVATE gnomon::triage)
gnomon_test(triage_commands LABEL system SOURCES triage_commands_test.cc
  LIBRARIES gnomon::protocol gnomon::report
  NEEDS gnomon scripted_driver)
