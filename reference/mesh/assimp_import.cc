#include "reference/mesh/assimp_import.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <assimp/DefaultLogger.hpp>
#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>
#include <boost/endian/conversion.hpp>
#include <mutex>
#include <system_error>
#include <utility>

#include "reference/base/input_error.h"
#include "reference/base/text_lines.h"
#include "reference/mesh/mesh_file.h"

namespace gnomon {
namespace {

// The disk, with one file's contents given. A model's other files are still found beside it.
class DiskWithFile : public Assimp::IOSystem {
 public:
  DiskWithFile(std::string path, std::string bytes)
      : path_(std::move(path)), bytes_(std::move(bytes)) {}

  // assimp 5.4's own test ignores a failure of stat, and so may find a file that is not there.
  bool Exists(const char* path) const override {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
  }

  Assimp::IOStream* Open(const char* path, const char* mode) override {
    if (path != path_) return disk_.Open(path, mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                      bytes_.size());
  }

  void Close(Assimp::IOStream* file) override { disk_.Close(file); }
  char getOsSeparator() const override { return disk_.getOsSeparator(); }

 private:
  Assimp::DefaultIOSystem disk_;  // No base class, since assimp 6 makes it final.
  std::string path_;
  std::string bytes_;
};

// For the formats in which assimp takes a part of a file for the whole, and says nothing.
bool IsCutShort(std::string_view extension, std::string_view bytes) {
  const auto lacks = [&](std::string_view mark) {
    return bytes.rfind(mark) == std::string_view::npos;
  };
  if (extension == ".x3d") return lacks("</X3D");
  if (bytes.starts_with("Caligari")) return lacks("END ");
  if (bytes.starts_with("IDST")) {  // Half-Life's MDL states its size.
    return bytes.size() < 76 ||
           bytes.size() <
               boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&bytes[72]));
  }
  const bool has_braces = extension == ".ase" || extension == ".md5mesh" || extension == ".ogex";
  if (!has_braces && extension != ".smd") return false;
  std::string_view last;  // Each block of these ends with a brace or with "end".
  std::ptrdiff_t open = 0;
  for (std::string_view line : SplitLines(bytes)) {
    bool quoted = false;
    line = Trim(line);
    for (std::size_t at = 0; at < line.size() && (quoted || line.substr(at, 2) != "//"); ++at) {
      quoted = quoted != (line[at] == '"');
      if (!quoted && (line[at] == '{' || line[at] == '}')) open += line[at] == '{' ? 1 : -1;
      last = line;
    }
  }
  return has_braces ? open > 0 : !last.starts_with("end");
}

// Two kinds of sound file that assimp 5.2 fails on, as it can read them.
std::string Readable(std::string_view extension, std::string_view bytes) {
  std::string file;
  for (const char c : bytes) {
    // It refuses a number in a Collada element that starts with white space.
    if (extension != ".dae" || static_cast<unsigned char>(c) > ' ' || !file.ends_with('>'))
      file += c;
  }
  // It frees a 3MF's pictures twice, and slicers save a thumbnail. So they lose their extension in
  // the zip's directory, which follows the last member.
  for (const std::string_view picture : {".png", ".jpg"}) {
    std::size_t at = extension == ".3mf" ? file.find("PK\1\2", file.rfind("PK\3\4")) : file.size();
    while ((at = file.find(picture, at)) != std::string::npos) file[at] = '_';
  }
  return file;
}

// assimp logs these, and then returns what is left of the geometry.
constexpr auto kSignsOfDamage = std::to_array<std::string_view>({
    "nexpected EOF",                       // AC3D, IFC, NFF, SMD
    "did not encounter DXF EOF",           // DXF
    "out-of-range indices",                // glTF 1
    "with the TRIANGLES mode",             // glTF 1
    "Vertex index overflow",               // 3DS, NFF, Quick3D
    "Invalid vertex reference",            // AC3D
    "face record, index is out of range",  // LWO
    "Vertex index is outside",             // MD2
    "MDC vertex index is out of range",    // MDC
    "vertex list",                         // MDL
});

// A process has one assimp log, so imports take turns.
std::mutex log_mutex;

class DamageListener : public Assimp::LogStream {
 public:
  DamageListener() {
    if (owns_log_) Assimp::DefaultLogger::create("", Assimp::Logger::NORMAL, 0);
    Assimp::DefaultLogger::get()->attachStream(this, kSeverities);
  }
  DamageListener(const DamageListener&) = delete;
  DamageListener& operator=(const DamageListener&) = delete;
  ~DamageListener() override {
    Assimp::DefaultLogger::get()->detachStream(this, kSeverities);
    if (owns_log_) Assimp::DefaultLogger::kill();
  }

  void write(const char* message) override {
    const std::string_view line = message;
    const auto shows = [&](std::string_view sign) {
      return line.find(sign) != std::string_view::npos;
    };
    // A line starts with its severity and thread: "Warn,  T0: ".
    if (damage_.empty() && std::ranges::any_of(kSignsOfDamage, shows)) {
      damage_ = line.substr(line.find(": ") + 2);
    }
  }

  // The first sign, or empty.
  const std::string& damage() const { return damage_; }

 private:
  static constexpr unsigned kSeverities = Assimp::Logger::Warn | Assimp::Logger::Err;

  std::scoped_lock<std::mutex> turn_{log_mutex};
  bool owns_log_ = Assimp::DefaultLogger::isNullLogger();
  std::string damage_;
};

}  // namespace

bool HasAssimp() { return true; }

bool AssimpKnows(const std::string& extension) {
  const std::scoped_lock turn(log_mutex);  // Even making an importer may use the log.
  return !extension.empty() && Assimp::Importer().IsExtensionSupported(extension);
}

Model ImportWithAssimp(const std::filesystem::path& path, std::string_view bytes) {
  const std::string extension = ExtensionOf(path);
  if (IsCutShort(extension, bytes)) throw InputError("the file is cut short");
  DamageListener listener;  // NOLINT(misc-const-correctness): assimp writes to it.
  Assimp::Importer importer;
  // The importer owns its handler.
  importer.SetIOHandler(new DiskWithFile(path.string(), Readable(extension, bytes)));
  // Otherwise assimp makes up triangles for a file that holds only a skeleton.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  if (!listener.damage().empty()) {
    throw InputError(fmt::format("the file is damaged; assimp says: {}", listener.damage()));
  }
  if (scene != nullptr && scene->HasMeshes()) return ModelFromAssimp(*scene);
  // For other extensions assimp guesses, and its reasons are those of another format.
  if (!importer.IsExtensionSupported(extension)) {
    throw InputError("cannot read as a mesh: its format is none that assimp knows");
  }
  if (scene != nullptr) return {};
  throw InputError(fmt::format("cannot read as a mesh: {}", importer.GetErrorString()));
}

}  // namespace gnomon
