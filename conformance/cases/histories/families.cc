// All orders of three of all the steps would be some millions. Steps that meet in one mechanism of
// a driver get all their orders, and each of the rest stands in the places that have shown bugs.
#include "conformance/cases/histories/families.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "conformance/cases/histories/steps.h"
#include "reference/base/enum_format.h"

namespace gnomon {
namespace {

using Histories = std::vector<History>;
using Sheets = std::vector<HistorySheet>;
using Places = std::initializer_list<std::string_view>;

Histories operator+(Histories first, const Histories& second) {
  for (const History& each : second) {
    if (std::ranges::count(first, each) == 0) first.push_back(each);
  }
  return first;
}

// Every way to take one step from each list.
Histories Product(Places places) {
  Histories all{{}};
  for (const std::string_view place : places) {
    const History choices = StepsNamed(place);
    Histories longer;
    for (const History& start : all) {
      for (const HistoryStep* step : choices) longer.emplace_back(start).push_back(step);
    }
    all = std::move(longer);
  }
  return all;
}

Histories Triples(std::string_view steps) { return Product({steps, steps, steps}); }

// Those triples of the step and the others that hold the step.
Histories TriplesWith(const std::string& step, const std::string& others) {
  Histories all = Triples(step + " " + others);
  const HistoryStep* wanted = StepsNamed(step).front();
  std::erase_if(all, [&](const History& each) { return std::ranges::count(each, wanted) == 0; });
  return all;
}

// Each pattern, with each of the steps in place of its X.
Histories Around(std::string_view steps, Places patterns) {
  Histories all;
  for (const HistoryStep* step : StepsNamed(steps)) {
    for (const std::string_view pattern : patterns) {
      std::string names;
      for (const char letter : pattern)
        names += letter == 'X' ? step->name : std::string(1, letter);
      all.push_back(StepsNamed(names));
    }
  }
  return all;
}

// One sequence in which each step directly follows each (a de Bruijn sequence), in fours.
Histories EveryPairInTurn(std::string_view names) {
  const History steps = StepsNamed(names);
  History turns;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    turns.push_back(steps[i]);
    for (std::size_t j = i + 1; j < steps.size(); ++j)
      turns.insert(turns.end(), {steps[i], steps[j]});
  }
  turns.push_back(steps.front());
  Histories fours;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    if (i % 4 == 0) fours.emplace_back();
    fours.back().push_back(turns[i]);
    // A new frame starts with the step that ended the last.
    if (i % 256 == 255) turns.insert(turns.begin() + static_cast<std::ptrdiff_t>(i), turns[i]);
  }
  return fours;
}

// A case takes up to 64, which keeps its whole clears cheap and its reduction quick.
void AddFamily(Sheets& sheets, const std::string& name, const std::string& purpose,
               const Staging& staging, const Histories& histories) {
  constexpr std::ptrdiff_t kMost = 64;
  const std::ptrdiff_t count = std::ssize(histories);
  for (std::ptrdiff_t first = 0; first < count; first += kMost) {
    sheets.push_back(
        {"history." + name + (count > kMost ? fmt::format(".{:02}", first / kMost) : ""),
         purpose,
         staging,
         {histories.begin() + first, histories.begin() + std::min(first + kMost, count)}});
  }
}

constexpr std::string_view kOtherDepthSteps =
    "less_equal greater_equal less_read greater_read equal_read always_read not_equal_read "
    "depth_off "
    "blended two_channels no_color cut_out cut_out_no_color no_alpha multiplied added_read culled "
    "ranged sloped";
constexpr std::string_view kStencilSteps =
    "if_even if_even_untested counts* stamps* zeroes inverts_two_bits writes_no_bit keeps "
    "rejects_all lights";

Staging Striped() { return {.opening = Opening::kDepth}; }
Staging Copied() { return {.keeping = Keeping::kCopies}; }

// Coarse depth, early tests and the removal of hidden surfaces.
void AddDrawFamilies(Sheets& sheets) {
  AddFamily(
      sheets, "direction",
      "Three draws that set, keep, reverse or spoil the direction of the depth test.", {},
      Triples(
          "less greater less_equal_read greater_equal_read equal always not_equal never untested"));
  AddFamily(sheets, "direction_later",
            "A draw in each direction, after others in this pass or in an earlier one.", {},
            Product({"less greater", "less greater equal_read always clear_depth break",
                     "less_read greater_read equal_read always blended break", "less greater"}));
  AddFamily(sheets, "opacity",
            "Three draws, of which some write depth but do not hide what is behind them.", {},
            Triples("less equal_read less_read blended two_channels no_color cut_out"));
  AddFamily(sheets, "stencil",
            "Three draws that test stencil, or write it on each outcome of the tests.", Striped(),
            Triples("less greater if_even counts_passed counts_rejected counts_hidden stamps"));
  AddFamily(sheets, "faces", "Three draws with two-sided stencil, in which one face may be idle.",
            Striped(),
            Triples("stencil_off faces_both faces_front faces_back faces_alike") +
                Around("faces*", {"less X less", "X less X", "greater X greater", "less less X",
                                  "X faces_both X"}));
  AddFamily(
      sheets, "between.depth", "A draw of each kind, before, between and after plain ones.", {},
      Around(kOtherDepthSteps,
             {"less X less", "greater X greater", "less X greater", "greater X less", "X less less",
              "X untested X", "X always X", "less X equal_read", "less X counts_hidden",
              "less break X break less"}) +
          Around(
              "reversed_blended reversed_two_channels reversed_no_color reversed_cut_out",
              {"greater X greater", "X greater greater", "greater greater X", "greater X less"}));
  AddFamily(sheets, "between.stencil",
            "A stencil draw of each kind, before, between and after plain ones.", Striped(),
            Around(kStencilSteps, {"less X less", "less X greater", "X less X", "X stencil_off X",
                                   "always less X"}) +
                Around("reversed_if_even reversed_counts*",
                       {"greater X greater", "X greater greater", "greater greater X"}));
  AddFamily(
      sheets, "long_pass", "In one long pass, each kind of draw directly follows each.",
      {.opening = Opening::kNothing},
      EveryPairInTurn("less greater less_equal_read equal always never untested blended "
                      "two_channels no_color cut_out culled if_even counts_passed counts_rejected "
                      "counts_hidden stamps zeroes inverts_two_bits writes_no_bit keeps lights"));
}

// Each has cases of its own, since it needs a capability.
void AddOptionalFamilies(Sheets& sheets) {
  for (const char* step :
       {"shader_depth", "biased", "clamped", "bounded", "scissored", "shader_stencil"}) {
    Histories histories =
        TriplesWith(step, "less greater") +
        Around(step, {"counts X counts", "X counts_hidden X", "X clear_depth X", "X clear_part X",
                      "X break X", "less X equal_read", "X blended less"});
    if (step == std::string_view("shader_depth"))
      histories =
          histories + Around("shader_depth_read", {"less X less", "X less X", "greater X greater"});
    if (step == std::string_view("bounded"))
      histories =
          histories + Around("bounded_untested", {"less X less", "X less X", "less clear_depth X"});
    AddFamily(sheets, fmt::format("with.{}", step),
              fmt::format("A draw of the kind {} among plain ones.", step), {}, histories);
  }
}

// Fast clears, deferred clears, and the loads and stores that a pass may skip.
void AddClearFamilies(Sheets& sheets) {
  AddFamily(sheets, "clears",
            "Three draws or clears, which are whole, partial, masked or of one aspect.", {},
            Triples("counts clear_again clear_both clear_depth clear_stencil clear_part break"));
  AddFamily(sheets, "between.clears", "A clear of each kind, before, between and after draws.", {},
            Around("clear_again clear_both clear_depth clear_stencil clear_part* clear_blocks*",
                   {"less X less", "greater X greater", "X less less", "counts X if_even",
                    "counts break X counts", "X break counts"}) +
                Around("clear_to_0 clear_to_1",
                       {"X always", "less X always", "greater X not_equal",
                        "X clear_blocks_depth always_read", "counts X break always"}) +
                Product({"less greater", "clear_to_0", "greater"}) +
                Product({"less greater", "clear_to_1", "less"}));
  constexpr std::string_view kUnmasked =
      "clear_both clear_depth clear_stencil clear_to_0 clear_part* clear_blocks*";
  AddFamily(sheets, "two_clears", "Two clears in a row, which a driver may queue or merge.", {},
            Product({kUnmasked, kUnmasked}) +
                Product({"counts", "break", "clear_depth clear_stencil clear_part*",
                         "clear_depth clear_stencil clear_part*", "counts"}));
  AddFamily(
      sheets, "cleared_again", "A clear to the same values wipes a draw of any kind.", {},
      Around("less greater always not_equal blended no_color cut_out counts_passed counts_rejected "
             "counts_never counts_always stamps inverts_two_bits rejects_all",
             {"X clear_again", "X break clear_again less"}) +
          Around("counts_hidden stamps_hidden", {"clear_stencil less X clear_stencil",
                                                 "clear_stencil less X break clear_stencil"}));
  AddFamily(
      sheets, "empty_draw", "A draw of no triangles loses no state and no clear.", {},
      Product({"less counts clear_both break", "draws_nothing", "less counts clear_part break"}));
  AddFamily(sheets, "masked_clears", "A masked clear among draws and other clears.", {},
            TriplesWith("clear_masked", "counts clear_stencil clear_depth") +
                Around("clear_masked*",
                       {"stamps X stamps", "less X less", "if_even X if_even", "counts break X",
                        "X break counts", "clear_both X", "X clear_part", "clear_part X"}) +
                Around("greater never untested ranged culled blended two_channels cut_out "
                       "counts_hidden inverts_two_bits",
                       {"X clear_masked_both X"}));
  constexpr std::string_view kAcross =
      "less greater less_read always untested no_color counts_hidden stamps if_even";
  AddFamily(sheets, "across.break", "Two draws, each in a pass of its own.", {},
            Product({kAcross, "break", kAcross}) +
                Around(kStencilSteps, {"counts break X break if_even"}) +
                Around("less_read untested if_even_untested stamps always_read never",
                       {"counts break X break counts", "X break X break counts",
                        "counts break X counts"}));
  AddFamily(sheets, "across.faces", "Stencil that only one face writes outlasts its pass.", {},
            Around("faces*", {"counts break X break if_even", "X clear_again if_even"}));
  AddFamily(sheets, "split_faces", "Only one face has a mask that lets it read or write stencil.",
            {},
            Around("split*", {"less X less", "counts X counts", "counts break X break if_even",
                              "X clear_again if_even", "X clear_masked X"}));
  constexpr std::string_view kFew = "less greater counts clear_depth clear_stencil";
  AddFamily(sheets, "across.frames", "Two steps, with a frame's end between them.", {},
            Product({kFew, "end_frame", kFew}));
}

// Here a history has the whole target, so colour can be cleared too and draws reach every edge.
void AddWholeTargetFamilies(Sheets& sheets) {
  AddFamily(sheets, "whole.last_clear",
            "A clear that is alone in its pass, after a pass that loaded all it drew on.", Copied(),
            Product({"break", "counts less", "break end_frame capture",
                     "clear_depth clear_stencil wipe_color clear_part*"}));
  AddFamily(sheets, "whole.walls",
            "A draw over the whole target that does not replace all that was there.", Copied(),
            Around("wall*", {"counts X", "counts break X", "counts X counts",
                             "counts break X break counts", "counts break counts X"}));
  AddFamily(sheets, "whole.draws", "Three draws after a clear of all planes.", Copied(),
            Triples("less greater equal counts"));
  AddFamily(
      sheets, "whole.clears", "Clears of colour and of the other planes, between draws and pauses.",
      Copied(),
      Product({"counts", "wipe* clear_depth clear_stencil", "wipe* clear_depth clear_stencil"}) +
          Around("wipe*", {"X", "counts X counts", "less X less", "counts break X",
                           "counts break X counts", "X break counts", "counts X untested"}));
  AddFamily(
      sheets, "whole.scissors",
      "A pass that scissors keep small still loads, clears and stores all that it must.", Copied(),
      Triples("in_corner in_far_corner clear_both break") +
          Product({"counts", "break", "in_corner scissored_out clear_part clear_depth wipe_color",
                   "in_far_corner scissored_out clear_blocks clear_stencil wipe_color"}));
  AddFamily(sheets, "whole.d32fs8",
            "Clears, draws and blits where depth and stencil are often kept apart.",
            {.keeping = Keeping::kCopies, .target = {.depth_format = DepthFormat::kD32FS8}},
            Around("clear_again clear_depth clear_stencil clear_part clear_part_depth "
                   "clear_part_stencil wipe_color blit_in",
                   {"X", "counts X", "X counts", "counts break X", "less X less",
                    "counts break X stamps"}));
  AddFamily(sheets, "whole.captures", "Two steps, with a capture between them.", Copied(),
            Product({"less counts clear_both clear_again", "capture",
                     "less greater clear_again clear_part"}));
  AddFamily(sheets, "whole.limits",
            "Clears whose value or rectangle is at the limit of a fast path, or just beside it.",
            Copied(),
            Around("limit*", {"counts X", "X counts"}) +
                Around("limit_depth*", {"clear_depth X", "clear_to_0 X", "clear_to_1 X"}));
  AddFamily(sheets, "whole.masks", "Clears whose mask lacks one bit, or all.", Copied(),
            Around("mask_*", {"counts X", "X counts"}));
  Staging native = Copied();
  native.api = Api::kOpenGl;
  AddFamily(sheets, "whole.native", "OpenGL's clear obeys the write masks and no other state.",
            native, Around("native*", {"X", "counts X counts"}));
  AddFamily(sheets, "whole.native_masked",
            "OpenGL's clear obeys the stencil's write mask, whatever the read mask is.", native,
            Around("masked_native*", {"X", "counts X counts"}));
}

void AddSurfaceFamilies(Sheets& sheets) {
  const auto add = [&](const char* name, const char* what, std::string_view steps,
                       const Staging& staging) {
    AddFamily(sheets, fmt::format("surfaces.{}", name),
              fmt::format("{} among draws and clears.", what), staging,
              Around(steps, {"X counts", "less X less", "greater X greater", "counts X if_even",
                             "X clear_again", "counts X clear_depth", "counts X clear_stencil",
                             "clear_both X", "X clear_blocks"}));
  };
  add("blit", "A blit or a copy of depth and stencil", "blit* copy_in", Copied());
  add("resolve", "A resolve of a surface that was only cleared", "resolve_in_cleared", Copied());
  add("aspect", "A blit of one aspect", "aspect_in*", Copied());
  add("discard", "A discard", "discard*", Copied());
  add("pass", "A pass with other attachments or loads", "pass*", Copied());
  add("read_only", "A pass with read-only depth", "read_only_depth", Copied());
  add("fetch", "A shader that reads depth or stencil", "fetch*", Copied());
  add("upload", "An upload", "upload*",
      {.keeping = Keeping::kCopies, .target = {.depth_format = DepthFormat::kD24S8}});
  for (const std::string twins : {"layers", "levels"}) {
    const std::string steps = twins + "*";
    AddFamily(sheets, "surfaces." + twins,
              "Three clears or draws, on two " + twins + " of one surface.", Copied(),
              Product({"open_" + twins, steps, steps, steps, "show_" + twins}));
    AddFamily(sheets, "surfaces.part_of_" + twins,
              "A partial clear of one of two " + twins + ", after a clear or a draw.", Copied(),
              Product({"open_" + twins, steps, "part_of_" + steps, "show_" + twins}));
  }
}

// What a driver decides for a whole pass: which planes it loads, clears and stores, and how.
void AddPassFamilies(Sheets& sheets) {
  AddFamily(sheets, "untested", "Clears in a pass in which no draw tests depth or stencil.", {},
            Around("clear_again clear_both clear_depth clear_stencil clear_part",
                   {"counts break untested X break", "counts break X untested break",
                    "counts break untested X untested break", "counts break untested X counts",
                    "counts break untested X break counts"}));
  AddFamily(sheets, "read_then_clear", "A draw that only tests a plane, and then a clear of it.",
            {},
            Product({"less_read greater_read added_read lights",
                     "clear_depth clear_both clear_blocks_depth"}) +
                Product({"counts", "break", "less_read greater_read equal_read if_even_untested",
                         "clear_depth clear_stencil clear_both clear_to_0 clear_to_1"}));
  AddFamily(sheets, "whole.untested",
            "Clears of each set of planes, round draws that test neither depth nor stencil.",
            Copied(),
            Around("planes*", {"counts break untested X", "counts break X untested",
                               "counts break untested X untested", "counts break X untested X",
                               "counts break untested X counts"}) +
                Product({"counts", "break", "planes_1 planes_2 planes_4 area_6", "untested",
                         "planes_2 planes_4 planes_6"}) +
                Product({"counts", "break", "untested", "planes_2 planes_4 area_6",
                         "planes_1 planes_2 planes_4 area_6"}));
  const Histories small =
      Around("planes*", {"speck break X", "speck break X speck", "speck break speck X",
                         "speck end_frame X speck", "speck break planes_1 X speck"}) +
      Around("area*", {"speck break X speck"});
  AddFamily(sheets, "whole.small_passes",
            "A clear of each set of planes, where all passes have drawn little.", Copied(), small);
  AddFamily(sheets, "whole.small_passes.d32fs8",
            "A clear of each set of planes of d32fs8, where all passes have drawn little.",
            {.keeping = Keeping::kCopies, .target = {.depth_format = DepthFormat::kD32FS8}}, small);
  AddFamily(sheets, "whole.large_passes",
            "A clear of each set of planes, where passes have drawn much, or much and little.",
            Copied(),
            Around("planes*",
                   {"wall_blended wall_blended wall_blended wall_blended counts break X counts",
                    "counts break speck break X speck", "speck break X counts"}));
  AddFamily(sheets, "whole.areas", "Partial clears of each set of planes open a pass.", Copied(),
            Product({"counts", "break", "area*", "other_area*"}) +
                Around("area*", {"counts break X", "counts break X counts"}));
}

// A shader must see what clears have left only as marks beside a surface, and their latest values.
void AddFetchFamilies(Sheets& sheets) {
  const auto add = [&](const std::string& name, const std::string& fetch, const std::string& writes,
                       std::optional<DepthFormat> format = {}) {
    AddFamily(
        sheets, "fresh." + name,
        fmt::format("The step {} among clears and other writes of a new surface.", fetch),
        {.keeping = Keeping::kCopies, .target = {.depth_format = format}},
        Product({"open_own", fetch, writes, fetch, "show_own"}) +
            Product({"open_own", writes, writes, fetch, "show_own"}) +
            Product({"open_own", fetch, writes, writes, "show_own"}) +
            Product({"own_to_0 own_to_1 own_blit", fetch, "own_to_other", fetch, "show_own"}) +
            Product({"open_own", fetch, "own_to_0 own_to_1", fetch, "own_to_other own_draw", fetch,
                     "show_own"}));
  };
  const std::string both = "own_to_1 own_to_other own_part own_draw";
  add("fetch.depth", "own_fetch_depth", both + " own_to_0 own_depth own_blit");
  add("fetch.stencil", "own_fetch_stencil", both + " own_stencil");
  add("attached.depth", "own_attached_depth", both + " own_depth");
  add("attached.stencil", "own_attached_stencil", "own_to_1 own_stencil own_part");
  add("d32fs8", "own_fetch_depth", both, DepthFormat::kD32FS8);
  add("d16", "own_fetch_depth", "own_to_0 own_to_1 own_part", DepthFormat::kD16);
}

// A transfer must reset what a driver remembers of any kind of surface, and leave the state alone.
void AddTransferFamilies(Sheets& sheets) {
  const auto among_draws = [](std::string_view steps) {
    return Around(steps, {"X less", "less X less", "greater X greater"});
  };
  using enum DepthFormat;
  for (const auto& [format, steps] : {std::pair{kD16, "blit_in blit_in_part copy_in"},
                                      {kD32F, "blit_in blit_in_part copy_in"},
                                      {kD32FS8, "blit_in blit_in_part copy_in upload*"}}) {
    AddFamily(sheets, fmt::format("transfers.{}", format),
              fmt::format("Transfers among draws on {}.", format),
              {.keeping = Keeping::kCopies, .target = {.depth_format = format}},
              among_draws(steps));
  }
  AddFamily(sheets, "transfers.resolve", "A resolve among draws.", Copied(),
            among_draws("resolve_in") + Around("resolve_in", {"counts X if_even", "clear_both X"}));
  AddFamily(sheets, "transfers.samples", "Blits and copies among draws with 4 samples.",
            {.keeping = Keeping::kCaptures,
             .target = {.width = kHistoryTile.width, .height = kHistoryTile.height, .samples = 4}},
            Around("blit_in copy_in", {"less X less", "greater X greater"}));
  for (const std::string twins : {"layers", "levels"}) {
    AddFamily(sheets, "transfers." + twins, "A transfer to one of two " + twins + ", among draws.",
              Copied(),
              Product({"open_" + twins, twins + "*", "into_" + twins + "*", twins + "_draw*",
                       "show_" + twins}));
  }
  AddFamily(sheets, "transfers.same_state", "Two draws in one state, with a blit between them.",
            Copied(),
            Around("stamps if_even inverts_two_bits faces_both culled ranged blended two_channels "
                   "cut_out in_corner",
                   {"X blit_out X", "X blit_in_part X"}));
}

// Drivers choose their fast paths by the target's format, samples and size.
void AddTargetFamilies(Sheets& sheets) {
  const Histories depth = Product(
      {"less greater", "less greater always equal_read cut_out clear_depth clear_part_depth break",
       "less greater"});
  const Histories both =
      Product({"counts", "counts_hidden clear_depth clear_stencil clear_part", "counts break"}) +
      Product({"clear_both", "clear_depth clear_stencil", "counts clear_again"}) +
      Product({"less greater", "less greater always break clear_depth", "less greater"});
  using enum DepthFormat;
  for (const DepthFormat format : {kD16, kD24, kD32F, kD32FS8, kD16S8}) {
    AddFamily(sheets, fmt::format("format.{}", format),
              fmt::format("Draws and clears on {}.", format), {.target = {.depth_format = format}},
              PlanesOf(format).stencil ? both : depth);
  }
  AddFamily(sheets, "format.s8", "Draws and clears on s8.", {.target = {.depth_format = kS8}},
            Triples("counts_passed clear_stencil break"));
  AddFamily(sheets, "odd_target", "Draws and clears on a target with odd sides.",
            {.target = {3, 5}}, both);
  AddFamily(sheets, "window", "Draws and clears in a window.", {.target = {.window = true}}, both);
  for (const Capability path :
       {Capability::kDynamicRendering, Capability::kDynamicState, Capability::kCoreProfile}) {
    AddFamily(sheets, fmt::format("path.{}", path),
              fmt::format("Draws and clears, by the path {}.", path), {.paths = {path}},
              both + Around("if_even counts_rejected faces_back blended no_color untested "
                            "stencil_off depth_off",
                            {"less X less", "X less X", "counts X counts", "X clear_part X"}));
  }
  const Histories few = Around("greater always break clear_depth", {"less X less"});
  AddFamily(
      sheets, "samples.4", "Draws that cover some samples of a pixel, and clears.",
      {.target = {.samples = 4}},
      few + Around("two_samples alpha_covers_none", {"less X less", "X less less", "less less X"}) +
          Around("clear_depth clear_stencil clear_part", {"counts X counts", "counts break X"}));
  AddFamily(sheets, "samples.4.d16", "Draws and clears on 16 bits of depth with 4 samples.",
            {.target = {.depth_format = kD16, .samples = 4}}, few);
  for (const DepthFormat format : {kD24S8, kD32FS8}) {
    AddFamily(sheets, fmt::format("samples.4.coverage.{}", format),
              "A draw that drops samples hides nothing behind those.",
              {.target = {.depth_format = format, .samples = 4}},
              Around("two_samples alpha_covers_none", {"X less", "X break less"}) +
                  Around("reversed_two_samples reversed_alpha_covers_none",
                         {"X greater", "greater X greater"}));
  }

  // Sides just past a block, a bin or a power of two, and very unequal ones.
  using Size = std::array<int, 2>;
  for (const auto [width, height] :
       {Size{7, 5}, {65, 32}, {64, 33}, {250, 130}, {2051, 1091}, {4099, 19}, {18, 4100}}) {
    Histories histories{
        StepsNamed("less counts break less counts_hidden clear_part_stencil greater")};
    if (width * height < 100'000)
      histories = histories +
                  Histories{StepsNamed("less break less always less"),
                            StepsNamed("counts clear_depth greater break clear_stencil counts")};
    AddFamily(sheets, fmt::format("size.{}x{}", width, height),
              "Draws and clears that reach the last row and column of such a target.",
              {.keeping = Keeping::kCaptures, .target = {width, height}}, histories);
  }
}

}  // namespace

const std::vector<HistorySheet>& HistorySheets() {
  static const Sheets kAll = [] {
    Sheets sheets;
    for (const auto add : {AddDrawFamilies, AddOptionalFamilies, AddClearFamilies,
                           AddWholeTargetFamilies, AddSurfaceFamilies, AddPassFamilies,
                           AddFetchFamilies, AddTransferFamilies, AddTargetFamilies}) {
      add(sheets);
    }
    return sheets;
  }();
  return kAll;
}

}  // namespace gnomon
