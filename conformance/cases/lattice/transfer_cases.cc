// Copies, uploads and the further ways to read back.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

void AddTransfer(CaseList& list, const std::string& name, std::string purpose,
                 CaseList::Script script, Planes captured = kAllPlanes) {
  list.Add("transfer." + name, std::move(purpose), kSmall, std::move(script), captured);
}

// Copies from a painted surface to the painted target, which is then tested and drawn to.
void AddCopy(CaseList& list, const std::string& name, std::string purpose, CopySurface copy,
             std::optional<DepthFormat> format = {}, int samples = 1) {
  AddTransfer(
      list, fmt::format("{}.{}", copy.call, name), std::move(purpose),
      [=](FrameBuilder& b) {
        b.frame().target.depth_format = format;
        b.frame().target.samples = samples;
        CopySurface placed = copy;
        placed.from = copy.planes.color ? NewColor(b) : NewDepthStencil(b, format);
        placed.to = copy.planes.color ? kColorView : kDepthView;
        Paint(b, 2);
        PaintSurface(b, placed.from, 1);
        const bool reshapes =
            copy.mirror_x || copy.mirror_y || copy.from_rect.width != copy.to_rect.width;
        if (reshapes) b.state = Obstructive();  // Most devices draw such a blit.
        b.Add(placed);
        b.state = {.layout = kBuilderLayout};
        Exercise(b);
      },
      samples > 1 ? kBothAspects : kAllPlanes);
}

void AddForEachCall(CaseList& list, CopyCall call) {
  const auto whole = [call](const Planes& planes) {
    return CopySurface{call, planes, {}, {}, kWhole, kWhole};
  };
  for (const NamedPlanes& each :
       {kAspects[0], kAspects[1], NamedPlanes{"depth_stencil", kBothAspects},
        NamedPlanes{"color", kColorPlane}}) {
    AddCopy(list, fmt::format("whole.{}", each.name),
            "It copies the planes that it names, and keeps the others.", whole(each.planes));
    AddCopy(list, fmt::format("rect.{}", each.name),
            "It moves a rectangle with odd edges, and keeps the rest.",
            {call, each.planes, {}, {}, kOddPart, {10, 17, kOddPart.width, kOddPart.height}});
  }
  using enum DepthFormat;
  for (const DepthFormat format : {kD32FS8, kD16, kD32F, kS8}) {
    AddCopy(list, fmt::format("format.{}", format),
            fmt::format("It copies {} without change.", format), whole(PlanesOf(format)), format);
  }
  AddCopy(list, "samples", "It copies each sample to the same sample.", whole(kBothAspects), {}, 4);
  AddTransfer(list, fmt::format("{}.cleared", call),
              "It copies a surface that was only cleared, over one that was only cleared.",
              [=](FrameBuilder& b) {
                CopySurface copy = whole(kBothAspects);
                copy.from = NewDepthStencil(b);
                InPass(b, PassOn(b, {}, copy.from, LoadOp::kClear));
                b.Add(kClearAll);
                b.Add(copy);
                InPass(b, PassOn(b, {}, copy.from, LoadOp::kClear, 1));
                Exercise(b);
              });
  AddTransfer(list, fmt::format("{}.ignores_state", call),
              "It ignores tests and write masks, and leaves them set.", [=](FrameBuilder& b) {
                CopySurface copy = whole(kBothAspects);
                copy.from = NewDepthStencil(b);
                PaintSurface(b, copy.from, 1);
                b.state = Obstructive();
                b.Quad({0, 0, 4, 4}, 0.03125F);
                b.Add(copy);
                b.Triangles(BothWindings(kOddPart, 0.65625F));
              });
  AddTransfer(
      list, fmt::format("{}.levels_and_layers", call),
      "It copies two layers to another level and other layers.",
      [=](FrameBuilder& b) {
        const SurfaceId from = b.AddSurface({.width = kSide, .height = kSide, .layers = 3});
        const SurfaceId to =
            b.AddSurface({.width = 2 * kSide, .height = 2 * kSide, .levels = 2, .layers = 3});
        for (int layer = 0; layer < 3; ++layer) PaintSurface(b, {from, 0, layer}, layer);
        b.Add(CopySurface{call, kBothAspects, {from, 0, 1, 2}, {to, 1, 0, 2}, kWhole, kWhole});
        for (int layer = 0; layer < 3; ++layer)
          CaptureView(b, fmt::format("layer{}", layer), {to, 1, layer});
      },
      {});
}

void AddBlits(CaseList& list) {
  const auto add = [&](const char* name, const char* purpose, const Rect& from, const Rect& to,
                       bool mirror_x, bool mirror_y) {
    AddCopy(list, name, purpose,
            {CopyCall::kBlit, kBothAspects, {}, {}, from, to, mirror_x, mirror_y});
  };
  constexpr Rect kMoved{10, 17, kOddPart.width, kOddPart.height};
  add("mirror.x", "It mirrors left and right.", kOddPart, kMoved, true, false);
  add("mirror.y", "It mirrors top and bottom.", kWhole, kWhole, false, true);
  add("scale.up", "It repeats each texel two by three times.", {5, 6, 13, 9}, {3, 1, 26, 27}, false,
      false);
  add("scale.down", "It takes the middle one of each three texels.", {1, 2, 30, 27}, {7, 9, 10, 9},
      false, false);
  add("scale.mirrored", "It scales and mirrors both ways at once.", {5, 2, 13, 27}, {3, 9, 26, 9},
      true, true);
}

// No two neighbours are alike, every bit is used, and no depth is near one that a case draws.
Texels Pattern(int width, int height, const Planes& planes, DepthFormat format) {
  Texels texels;
  if (planes.color) texels.color = Image<Rgba8>::Filled(width, height);
  if (planes.depth) texels.depth = Image<StoredDepth>::Filled(width, height);
  if (planes.stencil) texels.stencil = Image<std::uint8_t>::Filled(width, height);
  for (int i = 0; i < width * height; ++i) {
    const auto byte = [&](int step) {
      return static_cast<std::uint8_t>(step * (i % width) + 37 * (i / width));
    };
    if (planes.color) texels.color.pixels[i] = {byte(3), byte(5), byte(7), byte(11)};
    if (planes.stencil) texels.stencil.pixels[i] = byte(9);
    if (!planes.depth) continue;
    const float depth =
        (i / width % 2 == 0 ? 0.0078125F : 0.9375F) + static_cast<float>(byte(13)) / 8191;
    texels.depth.pixels[i] = IsFloat(format)
                                 ? std::bit_cast<StoredDepth>(depth)
                                 : static_cast<StoredDepth>(double{depth} * FarthestDepth(format));
  }
  return texels;
}

void AddUploads(CaseList& list) {
  using enum DepthFormat;
  const auto add = [&](const std::string& name, const char* purpose, DepthFormat format,
                       const Planes& planes, const Rect& rect) {
    AddTransfer(list, "upload." + name, purpose, [=](FrameBuilder& b) {
      b.frame().target.depth_format = format;
      Paint(b);
      b.Add(UpdateSurface{planes.color ? kColorView : kDepthView, rect.x, rect.y,
                          Pattern(rect.width, rect.height, planes, format)});
      Exercise(b);
    });
  };
  for (const DepthFormat format : ValuesOf<DepthFormat>()) {
    add(fmt::format("whole.{}", format), "An upload between draws replaces every value.", format,
        PlanesOf(format), kWhole);
  }
  add("color", "An upload of colour stays inside its rectangle.", kD32FS8, kColorPlane, kOddPart);
  for (const DepthFormat format : kUsualFormats) {
    add(fmt::format("rect.{}", format), "An upload with an odd width stays inside its rectangle.",
        format, kBothAspects, kOddPart);
    for (const NamedPlanes& each : kAspects) {
      add(fmt::format("{}.{}", each.name, format), "An upload of one aspect keeps the other.",
          format, each.planes, kWhole);
    }
    AddTransfer(
        list, fmt::format("upload.initial.{}", format),
        "A surface that is made with texels holds them.",
        [=](FrameBuilder& b) {
          const SurfaceView view{
              b.AddSurface({.width = kSide,
                            .height = kSide,
                            .depth_format = format,
                            .texels = Pattern(kSide, kSide, kBothAspects, format)})};
          InPass(b, PassOn(b, kColorView, view), [](FrameBuilder& in) { Exercise(in); });
          CaptureView(b, "made", view);
        },
        kColorPlane);
    AddTransfer(
        list, fmt::format("upload.layers.{}", format), "One upload fills two layers of a level.",
        [=](FrameBuilder& b) {
          const SurfaceId id = b.AddSurface(
              {.width = 42, .height = 26, .depth_format = format, .levels = 2, .layers = 3});
          b.Add(UpdateSurface{.to = {id, 1, 1, 2},
                              .texels = Pattern(21, 2 * 13, kBothAspects, format)});
          if (format == kD32FS8)
            b.Add(UpdateSurface{{id, 1, 0, 2}, 3, 2, Pattern(5, 2 * 4, kBothAspects, format)});
          for (int layer = 0; layer < 3; ++layer)
            CaptureView(b, fmt::format("layer{}", layer), {id, 1, layer});
        },
        {});
  }
}

void AddReadbacks(CaseList& list) {
  for (const Readback way : {Readback::kTexture, Readback::kBuffer, Readback::kPacked}) {
    for (const DepthFormat format : kUsualFormats) {
      list.Add(fmt::format("transfer.readback.{}.{}", way, format),
               "This way to read gives depth and stencil, at an odd width too.", {37, 21},
               [=](FrameBuilder& b) {
                 b.frame().target.depth_format = format;
                 Paint(b);
                 b.Add(Capture{.name = "both", .planes = kBothAspects, .way = way});
                 if (way == Readback::kPacked) return;
                 b.Add(Clear{.stencil = 0x96, .rect = kOddPart});
                 b.Add(Capture{.name = "stencil", .planes = kStencilPlane, .way = way});
               },
               {});
    }
  }
  AddTransfer(
      list, "readback.texture.level_and_layer",
      "A texture is read at the level and the layer that are named.",
      [](FrameBuilder& b) {
        const SurfaceView view{
            b.AddSurface({.width = 2 * kSide, .height = 2 * kSide, .levels = 2, .layers = 2}), 1,
            1};
        PaintSurface(b, view, 1);
        b.Add(Capture{
            .name = "both", .planes = kBothAspects, .from = view, .way = Readback::kTexture});
      },
      {});
}

}  // namespace

void AddTransferCases(CaseList& list) {
  for (const CopyCall call : {CopyCall::kCopy, CopyCall::kBlit}) AddForEachCall(list, call);
  AddBlits(list);
  AddUploads(list);
  AddReadbacks(list);
}

}  // namespace gnomon
