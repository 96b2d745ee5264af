// A small engine with shadow volumes of its own. It writes FOLDER/scenes and FOLDER/masks for
//   gnomon judge FOLDER/scenes --masks FOLDER/masks --polarity lit=128 --rows bottom-up
#include <GL/osmesa.h>

#include <filesystem>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "dump.h"
#include "multisampling.h"
#include "shadows.h"
#include "world.h"

namespace engine {
namespace {

constexpr const char* kUsage =
    "usage: example-engine FOLDER [--frames N] [--samples N] [--caps-from-lit-faces] "
    "[--no-near-cap] [--no-far-cap]";

struct Options {
  std::filesystem::path folder{};
  int frames = 4;
  int samples = 1;
  Technique technique{};
};

Options Parse(const std::vector<std::string>& words) {
  if (words.empty() || words[0].starts_with('-')) throw std::runtime_error(kUsage);
  Options options{.folder = words[0]};
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "--frames" && i + 1 < words.size()) {
      options.frames = std::stoi(words[++i]);
    } else if (words[i] == "--samples" && i + 1 < words.size()) {
      options.samples = std::stoi(words[++i]);
    } else if (words[i] == "--caps-from-lit-faces") {
      options.technique.caps_from_lit_faces = true;
    } else if (words[i] == "--no-near-cap") {
      options.technique.near_cap = false;
    } else if (words[i] == "--no-far-cap") {
      options.technique.far_cap = false;
    } else {
      throw std::runtime_error(kUsage);
    }
  }
  return options;
}

void DumpMasks(int samples, const std::string& stem) {
  if (samples == 1) {
    DumpMask(ReadMask(), stem + ".png");
    return;
  }
  for (int sample = 0; sample < samples; ++sample) {
    DumpMask(ReadSampleMask(sample), stem + "-sample-" + std::to_string(sample) + ".png");
  }
}

void Run(const Options& options) {
  std::vector<unsigned char> color(std::size_t{4} * kWidth * kHeight);
  const std::unique_ptr<osmesa_context, void (*)(OSMesaContext)> context(
      OSMesaCreateContextExt(OSMESA_RGBA, 24, 8, 0, nullptr), OSMesaDestroyContext);
  if (!context ||
      OSMesaMakeCurrent(context.get(), color.data(), GL_UNSIGNED_BYTE, kWidth, kHeight) == 0) {
    throw std::runtime_error("OSMesa gives no context");
  }
  if (options.samples != 1) UseSamples(options.samples);
  create_directories(options.folder / "scenes");
  for (int frame = 0; frame < options.frames; ++frame) {
    const World world = WorldAt(frame);
    const std::string name = "frame-" + std::to_string(frame);
    DumpScene(world, options.samples, options.folder / "scenes" / (name + ".json"));
    DrawDepth(world);
    const std::filesystem::path masks = options.folder / "masks" / name;
    create_directories(masks);
    for (std::size_t light = 0; light < world.lights.size(); ++light) {
      DrawVolumes(world, world.lights[light], options.technique);
      DumpMasks(options.samples, masks / ("mask-" + std::to_string(light)));
    }
  }
}

}  // namespace
}  // namespace engine

int main(int argc, char** argv) {
  try {
    engine::Run(engine::Parse({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "example-engine: " << error.what() << '\n';
    return 2;
  }
}
