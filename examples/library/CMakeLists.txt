# A project of its own. It takes an installed gnomon, or with -DGNOMON_GIT_URL=URL fetches one.
cmake_minimum_required(VERSION 3.22)
project(shadow_area LANGUAGES CXX)

if(GNOMON_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(gnomon GIT_REPOSITORY ${GNOMON_GIT_URL} GIT_TAG HEAD)  # Better, name a commit.
  FetchContent_MakeAvailable(gnomon)
else()
  find_package(gnomon 0.1 REQUIRED)
endif()

add_executable(shadow-area main.cc)
target_link_libraries(shadow-area PRIVATE gnomon::reference)
