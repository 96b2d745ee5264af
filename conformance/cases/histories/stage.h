// A history is a whole clear and the few steps that follow it in a pass. Hardware remembers such
// things: a coarse depth for each block and its direction, which tiles are clear, which aspects a
// pass has touched. A stage plays many histories in one frame, and keeps what each has left.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "conformance/cases/histories/cells.h"

namespace gnomon {

class Stage;

// A class of command, as a driver tells them apart.
struct HistoryStep {
  enum class Kind : std::uint8_t {
    kDraw,
    kWrite,  // A clear or a transfer.
    kPause,  // It must change nothing.
  };

  std::string name{};
  Kind kind = Kind::kDraw;
  std::function<void(Stage&)> play{};
  State state{};   // Of a draw.
  Planes wipes{};  // What it replaces everywhere.
};

using History = std::vector<const HistoryStep*>;

// The steps' names, with spaces between.
std::string NameOf(const History& history);

enum class Keeping : std::uint8_t {
  // Each history draws in its own tile of the target, and then shows its depth and the low four
  // bits of its stencil in the tile's colour, which is never cleared again. Every device can.
  kTiles,
  kCopies,    // Each has the whole target, which is then blitted to its tile of other surfaces.
  kCaptures,  // Each has the whole target, which is then captured.
};

// What is cleared before each history that has a tile. The others start with all planes cleared.
enum class Opening : std::uint8_t {
  kDepthStencil,
  kDepth,    // The stencil starts in stripes of 0 and 1, and is captured as it is.
  kNothing,  // Likewise, and all the histories share one long pass.
};

struct Staging {
  Keeping keeping = Keeping::kTiles;
  Opening opening = Opening::kDepthStencil;
  // With tiles, its size is what is added to theirs. With copies, it has the size of one.
  Target target{};
  std::optional<Api> api{};
  std::set<Capability> paths{};
};

// Where the result of one of so many histories is kept.
Rect TileOfHistory(int number, int histories);

class Stage {
 public:
  Stage(const Staging& staging, int histories);

  void Play(const History& history);
  Frame Finish();

  // Chooses the cells of each draw, which gets its number in the history. Several make a long draw.
  std::function<std::vector<Relief>(int)> reliefs;

  // The rest is for steps. Their rectangles are parts of kHistoryTile.

  FrameBuilder& builder() { return b_; }
  int draws() const { return draws_; }    // So far in this history.
  int played() const { return played_; }  // The histories before this one.
  const State& last_drawn() const { return last_drawn_; }
  Rect Placed(const Rect& rect) const;
  float TilesAcross() const {
    return tiled() ? static_cast<float>(atlas_.width) / kHistoryTile.width : 1;
  }

  void DrawCells(const State& state);
  void DrawWall(const State& state);   // Over all of the tile, at one depth.
  void DrawSpeck(const State& state);  // Over few pixels, and half of the speck before it.
  void DrawNothing(const State& state);
  void Erase(Clear clear);
  void RepeatOpening() { Erase(opening_); }

  // A surface that the frame's histories share. `make` runs on the first call with the name.
  SurfaceId Shared(const std::string& name, const std::function<SurfaceId()>& make);

 private:
  bool tiled() const { return staging_.keeping == Keeping::kTiles; }
  void Prepare();
  void Open(float depth);
  void ShowInColor();
  void CopyToTile();
  Corners CellsOf(const Relief& relief) const;
  void Use(State state);
  void UseForDraw(const State& state);
  void AddStored(const std::string& name, const std::function<Corners()>& make);

  Staging staging_;
  int histories_;
  Rect atlas_;
  FrameBuilder b_;
  std::map<std::string, Draw> stored_;
  std::map<std::string, SurfaceId> shared_;

  int played_ = 0;
  Rect tile_;
  Clear opening_;
  State last_drawn_;
  int draws_ = 0;
  bool used_stencil_ = false;
};

Frame FrameOfHistories(const Staging& staging, const std::vector<History>& histories);

}  // namespace gnomon
