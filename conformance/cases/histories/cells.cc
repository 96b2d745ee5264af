#include "conformance/cases/histories/cells.h"

#include <span>
#include <string_view>

namespace gnomon {
namespace {

constexpr int kLargeCells = 12;

float DepthOfLevel(int level) { return static_cast<float>(2 * level - 1) / 8; }

Winding WindingOfCell(int cell) {
  return (cell + cell / 4) % 2 == 0 ? Winding::kCounterClockwise : Winding::kClockwise;
}

// Each two cells are the halves of a square.
Rect SquareOfCell(int cell) {
  if (cell < kLargeCells) return {cell / 2 % 3 * 16, cell / 6 * 16, 16, 16};
  const int square = (cell - kLargeCells) / 2;
  return {48 + square % 2 * 8, square / 2 * 8, 8, 8};
}

}  // namespace

Relief ReliefOfDraw(int number) {
  // A column is a cell.
  constexpr std::array<std::string_view, 4> kLevels{
      "12324314242314......2332..14",  //
      "242322..3123..14..2323..2341",  //
      "33413142..21....1414..322332",  //
      "4132.4213.24..2.3..1.4.1.23.",  //
  };
  Relief relief{};
  for (int cell = 0; cell < kCells; ++cell) {
    const char level = kLevels[number % kLevels.size()][cell];
    relief[cell] = level == '.' ? 0 : level - '0';
  }
  return relief;
}

Corners TileCells(const Relief& relief) {
  Corners cells;
  for (int cell = 0; cell < kCells; ++cell) {
    if (relief[cell] == 0) continue;
    const Corners square =
        QuadCorners(SquareOfCell(cell), DepthOfLevel(relief[cell]), WindingOfCell(cell));
    const int half = cell % 2;
    for (Corner corner : std::span(square).subspan(half == 0 ? 0 : 3, 3)) {
      corner.color[3] = half == 0 ? corner.uv0[0] : 1 - corner.uv0[0];
      cells.push_back(corner);
    }
  }
  return cells;
}

Corners StretchedCells(const Relief& relief, const Rect& area) {
  constexpr int kCellColumns = 7;
  constexpr int kCellRows = kCells / kCellColumns;
  const auto left = [&](int column) { return area.width * column / kCellColumns; };
  const auto top = [&](int row) { return area.height * row / kCellRows; };
  Corners cells;
  for (int cell = 0; cell < kCells; ++cell) {
    // The cells that most draws cover go to the edges, where the blocks are not whole.
    const int place = cell < kLargeCells / 2 ? cell : kCells - 1 + kLargeCells / 2 - cell;
    const int column = kCellColumns - 1 - place % kCellColumns;
    const int row = place / kCellColumns;
    const Rect rect{left(column), top(row), left(column + 1) - left(column),
                    top(row + 1) - top(row)};
    if (relief[cell] == 0 || rect.empty()) continue;
    cells = cells + QuadCorners(rect, DepthOfLevel(relief[cell]), WindingOfCell(cell));
  }
  return cells;
}

Corners DepthGauge(bool reversed) {
  Corners layers = QuadCorners(kHistoryTile, reversed ? 0.5625F : 0.4375F) +
                   QuadCorners(kHistoryTile, reversed ? 0.1875F : 0.8125F);
  for (int y = 0; y < kHistoryTile.height; y += 8) {
    Corners ramp = QuadCorners({0, y, kHistoryTile.width, 8});
    for (Corner& corner : ramp) corner.z = corner.uv0[1];
    layers = layers + ramp;
  }
  return layers;
}

}  // namespace gnomon
