if(NOT TARGET httplib::httplib)
  message(STATUS "Leaving out `gnomon view`: it needs cpp-httplib")
  return()
endif()

gnomon_library(view
  SOURCES local_server.cc scene_store.cc viewer.cc
  PUBLIC gnomon::run
  PRIVATE gnomon::json gnomon::mesh gnomon::raster gnomon::render gnomon::tools gnomon::scene fmt::fmt
          nlohmann_json::nlohmann_json httplib::httplib)
