// MD5 (RFC 1321) with an ending of its own, which puts the length at both ends of the last block.
#include "drivers/d3d11/dxbc_checksum.h"

#include <bit>
#include <cmath>
#include <vector>

namespace gnomon::dxbc {
namespace {

using Digest = std::array<std::uint32_t, 4>;

constexpr std::size_t kBlockWords = 16;

// RFC 1321, section 3.4.
void Absorb(std::span<const std::uint32_t> block, Digest& digest) {
  constexpr std::array kShifts{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  auto [a, b, c, d] = digest;
  for (std::size_t step = 0; step < 64; ++step) {
    const std::size_t round = step / 16;
    const std::array mixes{(b & c) | (~b & d), (b & d) | (c & ~d), b ^ c ^ d, c ^ (b | ~d)};
    const std::array picks{step, 5 * step + 1, 3 * step + 5, 7 * step};
    const auto sine =
        static_cast<std::uint32_t>(0x1p32 * std::abs(std::sin(static_cast<double>(step + 1))));
    const std::uint32_t sum = a + mixes[round] + block[picks[round] % kBlockWords] + sine;
    a = d;
    d = c;
    c = b;
    b += std::rotl(sum, kShifts[4 * round + step % 4]);
  }
  digest = {digest[0] + a, digest[1] + b, digest[2] + c, digest[3] + d};
}

std::vector<std::uint32_t> Padded(std::span<const std::uint32_t> words) {
  const std::size_t tail = words.size() % kBlockWords;
  const std::size_t blocks = words.size() / kBlockWords + (tail + 3 <= kBlockWords ? 1 : 2);
  std::vector<std::uint32_t> padded(words.begin(), words.end());
  padded.push_back(0x80);
  padded.resize(blocks * kBlockWords - 2);

  const auto bits = static_cast<std::uint32_t>(32 * words.size());
  padded.insert(padded.end() - (kBlockWords - 2), bits);
  padded.push_back(bits >> 2 | 1);
  return padded;
}

}  // namespace

Digest Checksum(std::span<const std::uint32_t> words) {
  const std::vector<std::uint32_t> padded = Padded(words);
  Digest digest{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (std::size_t at = 0; at < padded.size(); at += kBlockWords) {
    Absorb(std::span(padded).subspan(at, kBlockWords), digest);
  }
  return digest;
}

}  // namespace gnomon::dxbc
