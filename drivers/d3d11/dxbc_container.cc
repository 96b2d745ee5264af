#include "drivers/d3d11/dxbc_container.h"

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "drivers/d3d11/dxbc_checksum.h"

namespace gnomon::dxbc {
namespace {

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
  constexpr std::uint32_t kFloat32 = 3;
  const std::uint32_t names_start = Bytes(kHeaderWords + kElementWords * elements.size());

  Words words{static_cast<std::uint32_t>(elements.size()), Bytes(kHeaderWords)};
  std::string names;
  std::map<std::string_view, std::uint32_t> offsets;
  std::uint32_t register_index = 0;
  for (const auto& [semantic, mask, use_mask] : elements) {
    const auto [offset, is_new] = offsets.try_emplace(semantic.name, names_start + names.size());
    if (is_new) names.append(semantic.name).push_back('\0');
    Append(words, std::array{offset->second, semantic.index, semantic.system_value, kFloat32,
                             register_index++, mask | use_mask << 8});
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
                const Words& code) {
  const std::array chunks{Chunk("ISGN", Signature(inputs)), Chunk("OSGN", Signature(outputs)),
                          Chunk("SHDR", code)};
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
