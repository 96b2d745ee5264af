gnomon_library(deqp
  SOURCES case_list.cc qpa_log.cc session.cc
  PUBLIC gnomon::report
  PRIVATE fmt::fmt pugixml::pugixml TBB::tbb)
