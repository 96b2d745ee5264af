if(WIN32)
  message(STATUS "Leaving out the vulkan driver: it does not run on Windows")
  return()
endif()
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

# Compiles both stages of a Shader to spirv/NAME.vert.inc and spirv/NAME.frag.inc, lists of words.
function(gnomon_vulkan_shader name extrude vertex_color textures)
  foreach(stage vert frag)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/draw.${stage})
    set(output ${generated}/spirv/${name}.${stage}.inc)
    add_custom_command(OUTPUT ${output}
      COMMAND ${GNOMON_GLSLANG} --quiet --target-env vulkan1.0 -x -o ${output}
        -DEXTRUDE=${extrude} -DVERTEX_COLOR=${vertex_color} -DTEXTURES=${textures} ${source}
      DEPENDS ${source} shaders/constants.glsl
      VERBATIM)
    target_sources(vulkan_shaders PRIVATE ${output})
  endforeach()
endfunction()

gnomon_driver(vulkan
  SOURCES adapter.cc bindings.cc commands.cc functions.cc geometry.cc gpu_image.cc instance.cc
    logical_device.cc main.cc memory.cc pipelines.cc render_target.cc shaders.cc textures.cc
  LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(gnomon-driver-vulkan SYSTEM PRIVATE ${generated})
target_compile_definitions(gnomon-driver-vulkan PRIVATE VK_NO_PROTOTYPES)
# Vulkan's structures are made to be zero wherever they are not named.
target_compile_options(gnomon-driver-vulkan PRIVATE -Wno-missing-field-initializers)

add_custom_target(vulkan_shaders)
add_dependencies(gnomon-driver-vulkan vulkan_shaders)
gnomon_vulkan_shader(flat 0 0 0)
gnomon_vulkan_shader(gouraud 0 1 0)
gnomon_vulkan_shader(texture 0 1 1)
gnomon_vulkan_shader(two_textures 0 1 2)
gnomon_vulkan_shader(extrude 1 0 0)
