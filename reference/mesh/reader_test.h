// For the tests of mesh readers.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/mesh/model_reader.h"

namespace gnomon {

inline Model ReadText(const std::string& name, std::string_view text) {
  const ScratchFolder folder;
  return ReadModel(folder.Write(name, text));
}

inline void ExpectRefused(const std::string& name, std::string_view text,
                          const std::string& cause) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.Write(name, text);
  EXPECT_THAT([&] { ReadModel(path); },
              testing::ThrowsMessage<InputError>(testing::AllOf(
                  testing::StartsWith(path.string() + ": "), testing::HasSubstr(cause),
                  testing::Not(testing::HasSubstr("\n")))))
      << text;
}

inline std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size()) {
    result.replace(at, from.size(), to);
  }
  return result;
}

}  // namespace gnomon
