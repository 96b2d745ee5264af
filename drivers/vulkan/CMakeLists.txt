# The loader is opened at run time, so the build machine's headers serve any target.
find_path(GNOMON_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include
  PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
find_program(GNOMON_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT GNOMON_VULKAN_INCLUDE OR NOT GNOMON_GLSLANG)
  message(STATUS "Leaving out the vulkan driver: it needs the Vulkan headers and glslang")
  return()
endif()

# Links, since the build machine's whole include folder would hide the target's C library.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${generated}/spirv)
foreach(folder vulkan vk_video)
  file(CREATE_LINK ${GNOMON_VULKAN_INCLUDE}/${folder} ${generated}/${folder} SYMBOLIC)
endforeach()

gnomon_driver(vulkan
  SOURCES adapter.cc backend.cc bindings.cc commands.cc descriptors.cc dynamic_state.cc extensions.cc
    functions.cc geometry.cc gpu_image.cc instance.cc logical_device.cc main.cc memory.cc passes.cc
    pass_plan.cc pipeline_key.cc pipelines.cc profile.cc reader.cc render_passes.cc shaders.cc surfaces.cc
    swap_chain.cc textures.cc timestamps.cc transfers.cc window.cc)
if(WIN32)
  target_sources(gnomon-driver-vulkan PRIVATE win32_platform.cc)
  # The macros of windows.h must not reach the other files.
  set_source_files_properties(win32_platform.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(gnomon-driver-vulkan PRIVATE gnomon::windows)
else()
  target_sources(gnomon-driver-vulkan PRIVATE linux_display.cc linux_libraries.cc)
  target_link_libraries(gnomon-driver-vulkan PRIVATE ${CMAKE_DL_LIBS})
endif()
target_include_directories(gnomon-driver-vulkan SYSTEM PRIVATE ${generated})
target_compile_definitions(gnomon-driver-vulkan PRIVATE VK_NO_PROTOTYPES)
# Vulkan's structures are made to be zero wherever they are not named.
target_compile_options(gnomon-driver-vulkan PRIVATE -Wno-missing-field-initializers)

# No device in CI lacks the extensions, so this does without them.
if(GNOMON_TESTS AND NOT WIN32)
  add_test(NAME Vulkan.Version1_0HasPassesSamplesAndFetches
    COMMAND gnomon run --driver vulkan:swiftshader --jobs 1 --no-diagnosis --out vulkan-1.0
      pass.read_only.* pass.invalidate.* fetch.stencil.* samples.4.resolve.color)
  set_tests_properties(Vulkan.Version1_0HasPassesSamplesAndFetches PROPERTIES
    LABELS system TIMEOUT 120 ENVIRONMENT "GNOMON_VULKAN_1_0=1;GNOMON_VULKAN_VALIDATE=1")
endif()

add_custom_target(vulkan_shaders)
add_dependencies(gnomon-driver-vulkan vulkan_shaders)

# Compiles a file of shaders/ to a list of words, which spirv/all.inc files under NAME. The other
# arguments define macros.
function(gnomon_vulkan_shader name file)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${file})
  set(output ${generated}/spirv/${name}.inc)
  list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE macros)
  add_custom_command(OUTPUT ${output}
    COMMAND ${GNOMON_GLSLANG} --quiet --target-env vulkan1.0 -x -o ${output} ${macros} ${source}
    DEPENDS ${source} shaders/constants.glsl shaders/source.glsl shaders/varyings.glsl
    VERBATIM)
  target_sources(vulkan_shaders PRIVATE ${output})
  set(all_shaders "${all_shaders}{\"${name}\", {\n#include \"${name}.inc\"\n}},\n" PARENT_SCOPE)
endfunction()

# The names are those that shaders.cc asks for.
set(names flat gouraud texture two_textures extrude)
set(vertex_colors 0 1 1 1 0)
set(texture_counts 0 0 1 2 0)
set(extrusions 0 0 0 0 1)
foreach(name color textures extrude IN ZIP_LISTS names vertex_colors texture_counts extrusions)
  set(macros VERTEX_COLOR=${color} TEXTURES=${textures} EXTRUDE=${extrude})
  gnomon_vulkan_shader(${name}.vert draw.vert ${macros})
  gnomon_vulkan_shader(${name}.frag draw.frag ${macros})
  gnomon_vulkan_shader(wide_${name}.vert draw.vert ${macros} WIDE=1)
endforeach()
foreach(source 0 1 3 5 7 9 11 13 15)
  foreach(depth 0 1)
    foreach(stencil 0 1)
      if(source OR depth OR stencil)
        gnomon_vulkan_shader(wide_${source}_${depth}_${stencil}.frag draw.frag
          WIDE=1 SOURCE=${source} DEPTH_OUTPUT=${depth} STENCIL_OUTPUT=${stencil})
      endif()
    endforeach()
  endforeach()
endforeach()
foreach(source 1 3 5 7)
  gnomon_vulkan_shader(read_${source}.comp read.comp SOURCE=${source})
endforeach()
file(CONFIGURE OUTPUT ${generated}/spirv/all.inc CONTENT "${all_shaders}")
