# Builds this project again with MinGW, the drivers only, in windows/x86_64 and windows/i686.
if(NOT GNOMON_WINDOWS_DRIVERS)
  return()
endif()
include(ExternalProject)

function(gnomon_windows_drivers processor)
  # Debian's other MinGW compilers have no std::thread.
  find_program(GNOMON_MINGW_${processor}
    NAMES ${processor}-w64-mingw32-g++-posix ${processor}-w64-mingw32-g++)
  if(NOT GNOMON_MINGW_${processor})
    message(STATUS "Leaving out the Windows drivers for ${processor}: they need MinGW")
    return()
  endif()
  ExternalProject_Add(windows-${processor}
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${PROJECT_BINARY_DIR}/windows/${processor}
    CMAKE_ARGS --log-level=NOTICE -DGNOMON_DRIVERS_ONLY=ON -DGNOMON_WERROR=${GNOMON_WERROR}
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
