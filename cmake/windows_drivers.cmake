# Builds this project again with MinGW, in windows/x86_64 and windows/i686: the drivers, and for the target
# `windows_zip` also gnomon.exe.
if(NOT GNOMON_WINDOWS_DRIVERS)
  return()
endif()
include(ExternalProject)
string(COMPARE EQUAL ${CMAKE_CXX_COMPILER_ID} Clang for_clang_tidy)

function(gnomon_windows_drivers processor)
  # Debian's other MinGW compilers have no std::thread.
  find_program(GNOMON_MINGW_${processor}
    NAMES ${processor}-w64-mingw32-g++-posix ${processor}-w64-mingw32-g++)
  if(NOT GNOMON_MINGW_${processor})
    message(STATUS "Leaving out the Windows drivers for ${processor}: they need MinGW")
    return()
  endif()
  set(drivers_only ON)
  if(GNOMON_WINDOWS_SOURCES AND processor STREQUAL x86_64)
    set(drivers_only OFF)
  endif()
  ExternalProject_Add(windows-${processor}
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${PROJECT_BINARY_DIR}/windows/${processor}
    CMAKE_ARGS --log-level=NOTICE -DGNOMON_DRIVERS_ONLY=${drivers_only} -DGNOMON_WERROR=${GNOMON_WERROR}
      -DGNOMON_WINDOWS_SOURCES=${GNOMON_WINDOWS_SOURCES} -DGNOMON_CLANG_READS_COMMANDS=${for_clang_tidy}
      -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=${processor}
      -DCMAKE_CXX_COMPILER=${GNOMON_MINGW_${processor}}
      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR> --target ${ARGN}
    BUILD_ALWAYS ON
    INSTALL_COMMAND ""
    STEP_TARGETS configure)
  add_dependencies(drivers windows-${processor})
endfunction()

if(GNOMON_TESTS)
  gnomon_windows_drivers(x86_64 drivers forwarding_dll)
else()
  gnomon_windows_drivers(x86_64 drivers)
endif()
gnomon_windows_drivers(i686 legacy_drivers)

if(GNOMON_WINDOWS_SOURCES AND TARGET windows-x86_64)
  set(built ${PROJECT_BINARY_DIR}/windows/x86_64)
  add_custom_target(windows_zip
    COMMAND ${CMAKE_COMMAND} --build ${built} --target gnomon
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/pack ${built} ${PROJECT_BINARY_DIR}/gnomon-windows-x86_64.zip
    VERBATIM)
  add_dependencies(windows_zip windows-x86_64)
  if(TARGET windows-i686)
    add_dependencies(windows_zip windows-i686)
  endif()
endif()
