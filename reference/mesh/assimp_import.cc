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
#include <charconv>
#include <filesystem>
#include <mutex>
#include <string_view>
#include <system_error>
#include <utility>

#include "reference/base/input_error.h"

namespace gnomon {
namespace {

// "%20" becomes a space, and so on.
std::string PercentDecoded(std::string_view uri) {
  std::string name;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    unsigned char byte = uri.front();
    if (uri.size() >= 3 && uri.front() == '%') {
      unsigned char escaped = 0;
      if (std::from_chars(&uri[1], &uri[1] + 2, escaped, 16).ptr == &uri[1] + 2) {
        byte = escaped;
        uri.remove_prefix(2);
      }
    }
    name += static_cast<char>(byte);
  }
  return name;
}

// assimp 5.4's own test ignores a failure of stat, and so may find a file that is not there.
bool IsOnDisk(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// The disk, with one file's contents given. A model's other files are still found beside it.
class DiskWithFile : public Assimp::IOSystem {
 public:
  DiskWithFile(std::string path, std::string bytes)
      : path_(std::move(path)), bytes_(std::move(bytes)) {}

  bool Exists(const char* path) const override { return path == path_ || IsOnDisk(OnDisk(path)); }

  Assimp::IOStream* Open(const char* path, const char* mode) override {
    if (path != path_) return disk_.Open(OnDisk(path).c_str(), mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                      bytes_.size());
  }

  void Close(Assimp::IOStream* file) override { disk_.Close(file); }
  char getOsSeparator() const override { return disk_.getOsSeparator(); }
  bool ComparePaths(const char* a, const char* b) const override {
    return disk_.ComparePaths(a, b);
  }

 private:
  // glTF names its buffers by URIs, which assimp takes for paths. Not every exporter escapes them.
  std::string OnDisk(const std::string& path) const {
    const std::string folder = path_.substr(0, path_.rfind('/') + 1);
    if (!path.starts_with(folder) || IsOnDisk(path)) return path;
    return folder + PercentDecoded(path.substr(folder.size()));
  }

  Assimp::DefaultIOSystem disk_;  // No base class, since assimp 6 makes it final.
  std::string path_;
  std::string bytes_;
};

// assimp logs these, and then returns what is left of the geometry.
constexpr auto kSignsOfDamage = std::to_array<std::string_view>({
    "nexpected EOF",                       // AC3D, IFC, NFF, SMD
    "did not encounter DXF EOF",           // DXF
    "out-of-range indices",                // glTF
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

bool AssimpKnows(const std::string& extension) {
  const std::scoped_lock turn(log_mutex);  // Even making an importer may use the log.
  return !extension.empty() && Assimp::Importer().IsExtensionSupported(extension);
}

Model ImportWithAssimp(const std::filesystem::path& path, std::string bytes) {
  DamageListener listener;  // NOLINT(misc-const-correctness): assimp writes to it.
  Assimp::Importer importer;
  // The importer owns its handler.
  importer.SetIOHandler(new DiskWithFile(path.string(), std::move(bytes)));
  // Otherwise assimp makes up triangles for a file that holds only a skeleton.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* scene = importer.ReadFile(path.string(), 0);
  if (!listener.damage().empty()) {
    throw InputError(fmt::format("the file is damaged; assimp says: {}", listener.damage()));
  }
  if (scene != nullptr && scene->HasMeshes()) return ModelFromAssimp(*scene);
  // For other extensions assimp guesses, and its reasons are those of another format.
  if (!importer.IsExtensionSupported(path.extension().string())) {
    throw InputError("cannot read as a mesh: its format is none that assimp knows");
  }
  if (scene != nullptr) return {};
  throw InputError(fmt::format("cannot read as a mesh: {}", importer.GetErrorString()));
}

}  // namespace gnomon
