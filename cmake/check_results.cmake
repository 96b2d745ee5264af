# cmake -DGNOMON=PROGRAM -DOUT=FOLDER -P cmake/check_results.cmake
# Holds docs/results.schema.json to a run with a pass and a failure, by python3-jsonschema.
cmake_minimum_required(VERSION 3.22)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

file(REMOVE_RECURSE ${OUT})
execute_process(
  COMMAND ${GNOMON} run depth.clamp.far stencil.limits.wrapping --driver reference --inject F36
          --out ${OUT}
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status EQUAL 1 OR NOT output MATCHES "1 pass, 1 fail")
  message(FATAL_ERROR "Expected one pass and one failure, and got status ${status}:\n${output}")
endif()
execute_process(
  COMMAND /usr/bin/jsonschema -i ${OUT}/results.json ${root}/docs/results.schema.json
  COMMAND_ERROR_IS_FATAL ANY)
