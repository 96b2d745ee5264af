// Wine runs a shader whatever its checksum, and Windows does not.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "drivers/dxgi/dxbc_assembler.h"

namespace gnomon::dxbc {
namespace {

using ::testing::ElementsAre;

// It covers all other bytes.
Words ChecksumOf(const Assembler& code) {
  const Words container = code.Finish();
  return {container.begin() + 1, container.begin() + 5};
}

// Of a vertex shader that copies POSITION to SV_POSITION so many times.
Words ChecksumOfCopies(int copies) {
  Assembler code(Stage::kVertex);
  const Register input = code.Input({"POSITION"});
  const Register output = code.Output(kClipPosition);
  for (int i = 0; i < copies; ++i) code.Emit(Opcode::kMov, {To(output), From(input)});
  return ChecksumOf(code);
}

// Microsoft's compiler gives this checksum to
// float4 main(float4 position : POSITION) : SV_POSITION { return position; }
TEST(Dxbc, APassThroughShaderEqualsThatOfMicrosoftsCompiler) {
  EXPECT_THAT(ChecksumOfCopies(1), ElementsAre(0xa7a2f22d, 0x83ff2560, 0xe61638bd, 0x87e3ce90));
}

// And this one to
// uint stencil_ref; uint main() : SV_StencilRef { return stencil_ref; }
TEST(Dxbc, AShaderThatOutputsStencilEqualsThatOfMicrosoftsCompiler) {
  Assembler code(Stage::kPixel);
  code.Emit(Opcode::kMov, {Scalar(code.StencilOutput()), From(code.Constant(0), "x")});
  EXPECT_THAT(ChecksumOf(code), ElementsAre(0x3980cb16, 0xbbe87d38, 0xb93f7c61, 0x200c41ed));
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
