#include "conformance/cases/histories/stage.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "conformance/cases/lattice/surface_stock.h"

namespace gnomon {
namespace {

// Each leaves room for what ShowInColor adds.
constexpr Float4 kBackdrop{0.0625F, 0.4375F, 0.125F, 1};
constexpr std::array kDrawColors{
    Float4{0.5625F, 0.0625F, 0.25F, 0.5F}, Float4{0.1875F, 0.3125F, 0.5625F, 0.75F},
    Float4{0.4375F, 0.1875F, 0, 0.375F}, Float4{0.3125F, 0, 0.4375F, 0.625F}};

// Its sides are powers of two, so that moving a vertex to another tile rounds nothing.
Rect AtlasOf(int histories) {
  const int tiles = static_cast<int>(std::bit_ceil(static_cast<unsigned>(histories)));
  const int columns = std::min(tiles, tiles > 32 ? 8 : 4);
  return {0, 0, columns * kHistoryTile.width, tiles / columns * kHistoryTile.height};
}

// 1 if nearer fragments pass, -1 if farther ones do, and otherwise 0.
int DirectionOf(const HistoryStep* step) {
  if (!step->state.depth.test) return 0;
  const int bits = static_cast<int>(step->state.depth.compare);
  return (bits & 1) - (bits >> 2);
}

// 1 or 0, as programs clear and as hardware clears fastest, unless a step would then draw nothing.
float OpeningDepthOf(const History& history) {
  const auto first = std::ranges::find_if(history, DirectionOf);
  if (first == history.end()) return 0.5F;
  const int direction = DirectionOf(*first);
  const bool turns = std::ranges::count(history, -direction, DirectionOf) > 0;
  const State& state = (*first)->state;
  if (turns && (!state.depth.write || state.stencil.test)) return 0.5F;
  return direction > 0 ? 1 : 0;
}

}  // namespace

std::string NameOf(const History& history) {
  std::string name;
  for (const HistoryStep* step : history) name += (name.empty() ? "" : " ") + step->name;
  return name;
}

Rect TileOfHistory(int number, int histories) {
  const auto [x, y, width, height] = kHistoryTile;
  const int columns = AtlasOf(histories).width / width;
  return {number % columns * width, number / columns * height, width, height};
}

Stage::Stage(const Staging& staging, int histories)
    : reliefs([](int draw) { return std::vector{ReliefOfDraw(draw)}; }),
      staging_(staging),
      histories_(histories),
      atlas_(AtlasOf(histories)),
      b_(0, 0) {
  Frame& frame = b_.frame();
  frame.target = staging.target;
  frame.api = staging.api;
  frame.paths = staging.paths;
  if (staging.keeping != Keeping::kCaptures) {
    frame.target.width += (tiled() ? atlas_ : kHistoryTile).width;
    frame.target.height += (tiled() ? atlas_ : kHistoryTile).height;
  }
  if (tiled()) Prepare();
}

void Stage::Prepare() {
  Erase({.color = kBackdrop, .depth = 0.5F, .stencil = 0});
  if (staging_.opening == Opening::kDepthStencil) return;
  Use({.stencil = Stamp(1), .color_mask = ColorMask::kNone});
  Corners stripes;
  for (int y = 4; y < atlas_.height; y += 8)
    stripes = stripes + QuadCorners({0, y, atlas_.width, 4});
  b_.Triangles(stripes);
}

void Stage::Play(const History& history) {
  b_.Add(Marker{NameOf(history)});
  tile_ = tiled() ? TileOfHistory(played_, histories_) : b_.bounds();
  Open(OpeningDepthOf(history));
  draws_ = 0;
  used_stencil_ = false;
  last_drawn_ = {};
  for (const HistoryStep* step : history) step->play(*this);
  switch (staging_.keeping) {
    case Keeping::kTiles: ShowInColor(); break;
    case Keeping::kCopies: CopyToTile(); break;
    case Keeping::kCaptures:
      b_.CaptureSamples({fmt::format("history{}", played_), b_.frame().target.planes()});
      break;
  }
  ++played_;
}

Frame Stage::Finish() {
  if (tiled()) {
    return b_.Finish({.color = true,
                      .depth = staging_.opening == Opening::kNothing,
                      .stencil = staging_.opening != Opening::kDepthStencil});
  }
  if (staging_.keeping == Keeping::kCopies) {
    for (const char* name : {"colors", "depths"}) CaptureView(b_, name, {shared_.at(name)});
  }
  return b_.Finish({});
}

void Stage::Open(float depth) {
  opening_ = {.color = kBackdrop, .depth = depth, .stencil = 0};
  if (tiled()) {
    if (staging_.opening == Opening::kNothing) return;
    opening_ = Only(staging_.opening == Opening::kDepth ? 2 : 6, opening_);
    b_.Add(BreakPass{});
  }
  RepeatOpening();
}

void Stage::ShowInColor() {
  if (staging_.opening == Opening::kNothing) return;
  const bool reversed = opening_.depth == 0.0F;
  Use({.depth = {.test = true,
                 .compare = reversed ? Compare::kGreater : Compare::kLess,
                 .write = false},
       .blend = Blend::kAdd,
       .color = {0, 0.15625F, 0, 0}});
  AddStored(reversed ? "reversed gauge" : "gauge", [&] { return DepthGauge(reversed); });
  if (!used_stencil_ || staging_.opening != Opening::kDepthStencil) return;
  for (int bit = 0; bit < 4; ++bit) {
    const auto mask = static_cast<std::uint8_t>(1 << bit);
    State state{
        .stencil = {.test = true, .front = {.compare = Compare::kNotEqual, .read_mask = mask}},
        .blend = Blend::kAdd,
        .color = {}};
    state.color[bit < 2 ? 0 : 2] = bit % 2 == 0 ? 0.125F : 0.25F;
    Use(state);
    AddStored("tile", [] { return QuadCorners(kHistoryTile); });
  }
}

void Stage::CopyToTile() {
  for (const SurfaceId from : {kTargetColor, kTargetDepthStencil}) {
    Surface atlas = SurfaceOf(b_.frame(), from);
    atlas.width = atlas_.width;
    atlas.height = atlas_.height;
    const SurfaceId to =
        Shared(from == kTargetColor ? "colors" : "depths", [&] { return b_.AddSurface(atlas); });
    b_.Add(CopySurface{CopyCall::kBlit,
                       atlas.planes(),
                       {from},
                       {to},
                       kHistoryTile,
                       TileOfHistory(played_, histories_)});
  }
}

Rect Stage::Placed(const Rect& rect) const {
  const auto x = [&](int at) { return at * tile_.width / kHistoryTile.width; };
  const auto y = [&](int at) { return at * tile_.height / kHistoryTile.height; };
  return {tile_.x + x(rect.x), tile_.y + y(rect.y), x(rect.right()) - x(rect.x),
          y(rect.y + rect.height) - y(rect.y)};
}

Corners Stage::CellsOf(const Relief& relief) const {
  if (tiled() || tile_ == kHistoryTile) return TileCells(relief);
  // Off the lattice it is in doubt which half of a rectangle covers a pixel, so no two draws tie.
  Corners cells = StretchedCells(relief, tile_);
  for (Corner& corner : cells) corner.z += static_cast<float>(draws_ % 32) / 1024;
  return cells;
}

void Stage::UseForDraw(const State& state) {
  last_drawn_ = state;
  used_stencil_ |= state.stencil.test;
  State placed = state;
  placed.color = kDrawColors[draws_ % kDrawColors.size()];
  if (state.alpha_to_coverage) placed.color[3] = 0;  // Any but 0 and 1 leaves coverage free.
  if (state.scissor_test) placed.scissor = Placed(state.scissor);
  Use(placed);
}

void Stage::DrawCells(const State& state) {
  UseForDraw(state);
  const std::vector<Relief> layers = reliefs(draws_);
  std::string name = fmt::format("{} ", draws_);
  for (const Relief& relief : layers) name.append(relief.begin(), relief.end());
  AddStored(name, [&] {
    Corners cells;
    for (const Relief& relief : layers) cells = std::move(cells) + CellsOf(relief);
    for (Corner& corner : cells) std::copy_n(b_.state.color.begin(), 3, corner.color.begin());
    return cells;
  });
  ++draws_;
}

void Stage::DrawWall(const State& state) {
  UseForDraw(state);
  const float z = 0.515625F + static_cast<float>(draws_ % 32) / 1024;
  AddStored(fmt::format("wall {}", draws_++),
            [&] { return QuadCorners({0, 0, tile_.width, tile_.height}, z); });
}

void Stage::DrawSpeck(const State& state) {
  UseForDraw(state);
  const int place = draws_++ % 8;
  AddStored(fmt::format("speck {}", place), [&] {
    return QuadCorners({3 + 6 * place, 7, 12, 10}, 0.390625F + static_cast<float>(place) / 64);
  });
}

void Stage::DrawNothing(const State& state) {
  Use(state);
  b_.Add(Draw{});
}

void Stage::Erase(Clear clear) {
  const Planes held = b_.frame().target.planes();
  if (!held.depth) clear.depth.reset();
  if (!held.stencil) clear.stencil.reset();
  if (clear.rect) clear.rect = Placed(*clear.rect);
  used_stencil_ |= clear.stencil.has_value();
  if (clear.color || clear.depth || clear.stencil) b_.Add(clear);
}

SurfaceId Stage::Shared(const std::string& name, const std::function<SurfaceId()>& make) {
  if (!shared_.contains(name)) shared_.emplace(name, make());
  return shared_.at(name);
}

// The matrix moves the first tile's vertices, so that a driver sees no other change.
void Stage::Use(State state) {
  state.layout = kBuilderLayout;
  if (tiled()) {
    if (atlas_ != b_.bounds()) state.viewport = atlas_;
    state.matrix[3] = 2 * static_cast<float>(tile_.x) / static_cast<float>(atlas_.width);
    state.matrix[7] = static_cast<float>(-2 * tile_.y) / static_cast<float>(atlas_.height);
  }
  b_.state = state;
}

void Stage::AddStored(const std::string& name, const std::function<Corners()>& make) {
  if (!stored_.contains(name)) {
    // A pass may have another size than the target, for which the cells are placed.
    FrameBuilder placer(b_.frame().target.width, b_.frame().target.height);
    placer.state = b_.state;
    stored_.emplace(name, b_.Store(placer.Vertices(make())));
  }
  b_.Add(stored_.at(name));
}

Frame FrameOfHistories(const Staging& staging, const std::vector<History>& histories) {
  Stage stage(staging, static_cast<int>(histories.size()));
  for (const History& history : histories) stage.Play(history);
  return stage.Finish();
}

}  // namespace gnomon
