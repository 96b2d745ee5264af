// Takes the place of view_command.cc in a build without cpp-httplib.
#include "conformance/cli/view_command.h"
#include "reference/base/input_error.h"

namespace gnomon {

ExitStatus ViewCommand(const ViewOptions& /*options*/) {
  throw InputError("this build has no viewer; install libcpp-httplib-dev and build again");
}

}  // namespace gnomon
