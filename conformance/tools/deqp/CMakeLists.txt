gnomon_library(deqp
  SOURCES arguments.cc case_list.cc pictures_beside_log.cc qpa_log.cc session.cc
  PUBLIC gnomon::report
  PRIVATE fmt::fmt pugixml::pugixml TBB::tbb)
