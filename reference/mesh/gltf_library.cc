// tinygltf is one header, and not every system that has it has a library too.
#define TINYGLTF_IMPLEMENTATION
#include <fstream>  // Its writer forgets this.

#include "reference/mesh/gltf_file.h"
