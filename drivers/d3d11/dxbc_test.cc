// Wine runs a shader whatever its checksum, and Windows does not.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "drivers/d3d11/dxbc_assembler.h"

namespace gnomon::dxbc {
namespace {

using ::testing::ElementsAre;

// Of a vertex shader that copies POSITION to SV_POSITION so many times. It covers all other bytes.
Words ChecksumOfCopies(int copies) {
  Assembler code(Stage::kVertex);
  const Register input = code.Input({"POSITION"});
  const Register output = code.Output(kClipPosition);
  for (int i = 0; i < copies; ++i) code.Emit(Opcode::kMov, {To(output), From(input)});
  const Words container = code.Finish();
  return {container.begin() + 1, container.begin() + 5};
}

// Microsoft's compiler gives this checksum to
// float4 main(float4 position : POSITION) : SV_POSITION { return position; }
TEST(Dxbc, APassThroughShaderEqualsThatOfMicrosoftsCompiler) {
  EXPECT_THAT(ChecksumOfCopies(1), ElementsAre(0xa7a2f22d, 0x83ff2560, 0xe61638bd, 0x87e3ce90));
}

// These are the checksums that vkd3d-shader accepts. The last block holds 13, 14, 15 and 0 words.
TEST(Dxbc, TheChecksumTakesAnotherBlockWhereItsEndingDoesNotFit) {
  EXPECT_THAT(ChecksumOfCopies(13), ElementsAre(0x919e130c, 0x753a96ad, 0xe9ae2fb8, 0x4aff8ee1));
  EXPECT_THAT(ChecksumOfCopies(10), ElementsAre(0x18a8219b, 0x237a83f5, 0xa1c3d0e4, 0xb7caacd3));
  EXPECT_THAT(ChecksumOfCopies(7), ElementsAre(0x199da51e, 0x921b521a, 0x8d45be1b, 0xbb816e61));
  EXPECT_THAT(ChecksumOfCopies(4), ElementsAre(0x3e7dfd7c, 0x72181d44, 0xafb4faf2, 0x0c80be43));
}

}  // namespace
}  // namespace gnomon::dxbc
