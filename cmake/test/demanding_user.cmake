# Included in examples/library before it gets gnomon. This user has targets with names that our full
# build takes, and links the library into a shared object.
foreach(name drivers gnomon system_tests unit_tests vulkan_shaders)
  add_custom_target(${name})
endforeach()

add_library(plugin SHARED main.cc)
target_link_libraries(plugin PRIVATE gnomon::reference)
target_link_options(plugin PRIVATE LINKER:--no-undefined)
