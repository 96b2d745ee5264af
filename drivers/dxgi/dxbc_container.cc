#include "drivers/dxgi/dxbc_container.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gnomon::dxbc {
namespace {

// The checksum is MD5 (RFC 1321) with an ending of its own, which puts the length at both ends of
// the last block.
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

// Of the words that follow the checksum in a container. Windows refuses a shader with another.
Digest Checksum(std::span<const std::uint32_t> words) {
  const std::vector<std::uint32_t> padded = Padded(words);
  Digest digest{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  for (std::size_t at = 0; at < padded.size(); at += kBlockWords) {
    Absorb(std::span(padded).subspan(at, kBlockWords), digest);
  }
  return digest;
}

constexpr std::uint32_t Bytes(std::size_t words) { return static_cast<std::uint32_t>(4 * words); }

// Little-endian, and filled up with the byte that Microsoft's compiler uses.
Words Packed(std::string text) {
  text.resize((text.size() + 3) / 4 * 4, '\xab');
  Words words(text.size() / 4);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<std::uint8_t>(text[i])} << (8 * (i % 4));
  }
  return words;
}

Words Signature(std::span<const SignatureElement> elements) {
  constexpr std::size_t kHeaderWords = 2;
  constexpr std::size_t kElementWords = 6;
  const std::uint32_t names_start = Bytes(kHeaderWords + kElementWords * elements.size());

  Words words{static_cast<std::uint32_t>(elements.size()), Bytes(kHeaderWords)};
  std::string names;
  std::map<std::string_view, std::uint32_t> offsets;
  for (const auto& [semantic, register_index, mask, use_mask] : elements) {
    const auto [offset, is_new] = offsets.try_emplace(semantic.name, names_start + names.size());
    if (is_new) names.append(semantic.name).push_back('\0');
    Append(words, std::array{offset->second, semantic.index, semantic.system_value,
                             static_cast<std::uint32_t>(semantic.number), register_index,
                             mask | use_mask << 8});
  }
  Append(words, Packed(names));
  return words;
}

Words Chunk(const char* tag, const Words& body) {
  Words words = Packed(tag);
  words.push_back(Bytes(body.size()));
  Append(words, body);
  return words;
}

}  // namespace

Words Container(std::span<const SignatureElement> inputs, std::span<const SignatureElement> outputs,
                const Words& code, std::uint32_t features) {
  std::vector chunks{Chunk("ISGN", Signature(inputs)), Chunk("OSGN", Signature(outputs)),
                     Chunk(features == 0 ? "SHDR" : "SHEX", code)};
  if (features != 0) chunks.push_back(Chunk("SFI0", {features, 0}));
  constexpr std::size_t kHeaderWords = 8;  // Tag, checksum, version, size and number of chunks.
  constexpr std::uint32_t kVersion = 1;

  Words offsets;
  std::uint32_t size = Bytes(kHeaderWords + chunks.size());
  for (const Words& chunk : chunks) {
    offsets.push_back(size);
    size += Bytes(chunk.size());
  }
  Words summed{kVersion, size, static_cast<std::uint32_t>(chunks.size())};
  Append(summed, offsets);
  for (const Words& chunk : chunks) Append(summed, chunk);

  Words words = Packed("DXBC");
  Append(words, Checksum(summed));
  Append(words, summed);
  return words;
}

}  // namespace gnomon::dxbc
