# How every library, program and test of the project is built.

add_library(gnomon_options INTERFACE)
target_compile_features(gnomon_options INTERFACE cxx_std_20)
target_include_directories(gnomon_options INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
# A fused multiply-add rounds once where the definition rounds twice, so it would change the bytes.
# Users of the library get this too, since they compile its inline functions.
target_compile_options(gnomon_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-fno-fast-math)  # Whatever the enclosing project likes.
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

# A switch with no default is how the code demands that a new format or API be handled.
add_compile_options(-Wall -Wextra -Wshadow -Werror=switch)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # g++ 12 warns falsely of "text" + std::string.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wno-deprecated-declarations)  # It blames libstdc++ 12's own stable_sort.
endif()
if(GNOMON_WERROR)
  add_compile_options(-Werror)
endif()
if(GNOMON_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only)
  add_compile_options($<$<BOOL:$<TARGET_PROPERTY:GNOMON_HOT>>:-O1>)  # The tests wait on these.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(GNOMON_LIBFUZZER)
  add_compile_options(-fsanitize=fuzzer-no-link -O1 -UNDEBUG)
endif()

# Most of a file's compile time goes on headers, so a target's files are compiled as one. Names in their
# unnamed namespaces must therefore differ.
set(CMAKE_UNITY_BUILD ${GNOMON_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Code that no benchmark notices is compiled in half the time at -O1, and without g++'s dearest passes.
set(quick -O1)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT GNOMON_CLANG_READS_COMMANDS)
  list(APPEND quick -fno-inline-functions-called-once -fno-ipa-modref -fno-tree-pta -fno-tree-fre
    -fno-tree-dominator-opts)
  add_compile_options(--param=ggc-min-heapsize=524288)  # In kB. It collects garbage less often.
endif()
set(is_hot $<OR:$<BOOL:$<TARGET_PROPERTY:GNOMON_HOT>>,$<NOT:$<CONFIG:Release>>>)
add_compile_options("$<$<NOT:${is_hot}>:${quick}>")

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  find_program(GNOMON_CCACHE ccache)
  if(GNOMON_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${GNOMON_CCACHE})
  endif()
endif()

# gnomon_library(NAME [HOT] SOURCES ... [KERNELS ...] [PUBLIC libraries...] [PRIVATE libraries...]) makes
# gnomon::NAME. HOT keeps the build type's optimisation. KERNELS are Highway's files, which include
# themselves once for each instruction set and so are compiled alone.
function(gnomon_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "SOURCES;KERNELS;PUBLIC;PRIVATE")
  add_library(gnomon_${name} STATIC ${arg_SOURCES} ${arg_KERNELS})
  set_target_properties(gnomon_${name} PROPERTIES GNOMON_HOT ${arg_HOT})
  set_source_files_properties(${arg_KERNELS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_library(gnomon::${name} ALIAS gnomon_${name})
  # These are only headers, so users of an installed library do not need them.
  list(TRANSFORM arg_PRIVATE REPLACE "^(Boost|nlohmann_json)::.+" "$<BUILD_INTERFACE:\\0>")
  target_link_libraries(gnomon_${name} PUBLIC gnomon_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# gnomon_test_program(NAME SOURCES ... LIBRARIES ...) makes tests/NAME.
function(gnomon_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()

# gnomon_test(NAME SOURCES ... LIBRARIES ... [NEEDS programs...] [LABEL label]) makes NAME_test.
# The label is `unit` unless given. The sanitizer build runs only those, so a test that draws whole
# scenes or starts a real device takes the label `system`.
function(gnomon_test name)
  if(NOT GNOMON_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES;NEEDS")
  if(NOT arg_LABEL)
    set(arg_LABEL unit)
  endif()
  gnomon_test_program(${name}_test SOURCES ${arg_SOURCES}
    LIBRARIES ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  if(NOT TARGET test_headers)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/test_headers.cc CONTENT "")
    add_library(test_headers OBJECT ${PROJECT_BINARY_DIR}/test_headers.cc)
    target_link_libraries(test_headers PRIVATE gnomon_options GTest::gmock)
    target_precompile_headers(test_headers PRIVATE <gmock/gmock.h> <filesystem>)
    target_compile_options(test_headers PRIVATE -O0)
  endif()
  target_precompile_headers(${name}_test REUSE_FROM test_headers)
  target_compile_options(${name}_test PRIVATE -O0)
  target_compile_definitions(${name}_test PRIVATE
    GNOMON_SOURCE_DIR="${PROJECT_SOURCE_DIR}" GNOMON_BINARY_DIR="${PROJECT_BINARY_DIR}")
  if(arg_NEEDS)
    add_dependencies(${name}_test ${arg_NEEDS})
  endif()
  if(NOT TARGET ${arg_LABEL}_tests)
    add_custom_target(${arg_LABEL}_tests)
  endif()
  add_dependencies(${arg_LABEL}_tests ${name}_test)
  gtest_discover_tests(${name}_test DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${arg_LABEL} ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 600)
endfunction()

# gnomon_program(NAME SOURCE...) makes an executable for users.
function(gnomon_program name)
  add_executable(${name} ${ARGN})
  if(TARGET gnomon_manifest)
    target_link_libraries(${name} PRIVATE gnomon_manifest)
  endif()
endfunction()

# gnomon_driver(NAME SOURCES ... LIBRARIES ...) makes gnomon-driver-NAME, a part of `drivers`.
if(NOT GNOMON_LIBRARY_ONLY)
  add_custom_target(drivers)
endif()
function(gnomon_driver name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  gnomon_program(gnomon-driver-${name} ${arg_SOURCES})
  target_link_libraries(gnomon-driver-${name} PRIVATE gnomon::driver_common fmt::fmt ${arg_LIBRARIES})
  add_dependencies(drivers gnomon-driver-${name})
endfunction()
