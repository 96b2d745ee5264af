// The stencil unit's integer rules. Column x of each target starts with the value x.
#include "conformance/cases/lattice/case_list.h"

namespace gnomon {
namespace {

using enum StencilOp;

constexpr std::array kOutcomes{&StencilFace::on_stencil_fail, &StencilFace::on_depth_fail,
                               &StencilFace::on_pass};
constexpr float kNearer = 0.25F;
constexpr float kFarther = 0.75F;

void AddOnRamp(CaseList& list, const std::string& name, std::string purpose,
               CaseList::Script script) {
  list.Add("stencil." + name, std::move(purpose), {256, 32},
           [script = std::move(script)](FrameBuilder& b) {
             b.Add(Clear{.depth = 0.5F});
             LayStencilRamp(b);
             b.state.stencil.test = true;
             script(b);
           });
}

StencilOp Another(StencilOp op, int step) {
  return static_cast<StencilOp>((static_cast<int>(op) + step) % 8);
}

// A face that reaches one outcome and has `op` there. The other outcomes have other operations.
StencilFace Reaching(std::size_t outcome, StencilOp op) {
  StencilFace face{.compare = outcome == 0 ? Compare::kNever : Compare::kAlways, .reference = 0x5a};
  for (int i = 0; i < 3; ++i) face.*kOutcomes[(outcome + i) % 3] = Another(op, 3 * i);
  return face;
}

float DepthFor(std::size_t outcome) { return outcome == 1 ? kFarther : kNearer; }

void AddOperation(CaseList& list, StencilOp op) {
  AddOnRamp(list, fmt::format("ops.{}", op),
            fmt::format("One-sided {} acts on every value, in each outcome and winding.", op),
            [op](FrameBuilder& b) {
              b.state.depth = kTestDepth;
              b.state.color_mask = ColorMask::kNone;
              for (int outcome = 0; outcome < 3; ++outcome) {
                b.state.stencil.front = Reaching(outcome, op);
                b.Triangles(BothWindings(Band(b, outcome, 8), DepthFor(outcome)));
              }
            });
  AddOnRamp(list, fmt::format("two_sided.ops.{}", op),
            fmt::format("Two-sided {} acts in each outcome, on its own face alone.", op),
            [op](FrameBuilder& b) {
              b.state.depth = kTestDepth;
              b.state.color_mask = ColorMask::kNone;
              // The front has the operation here, and the back in the case two operations earlier.
              for (int outcome = 0; outcome < 3; ++outcome) {
                b.state.stencil = {true, true, Reaching(outcome, op),
                                   Reaching(outcome, Another(op, 2))};
                b.Triangles(BothWindings(Band(b, outcome, 8), DepthFor(outcome)));
              }
            });
}

void AddFunction(CaseList& list, Compare compare) {
  AddOnRamp(
      list, fmt::format("func.{}", compare),
      fmt::format("The test {} compares the masked reference with every masked value.", compare),
      [compare](FrameBuilder& b) {
        int band = 0;
        for (const auto [reference, mask] :
             std::initializer_list<std::array<std::uint8_t, 2>>{{0, 0xff},
                                                                {1, 0xff},
                                                                {127, 0xff},
                                                                {128, 0xff},
                                                                {255, 0xff},
                                                                {0xa5, 0x8f},
                                                                {0x70, 0x8f},
                                                                {0x5a, 0x8f}}) {
          b.state.stencil.front = {compare, kIncrementWrap, kKeep, kInvert, reference, mask};
          b.Triangles(BothWindings(Band(b, band++, 4)));
        }
      });
  AddOnRamp(list, fmt::format("two_sided.func.{}", compare),
            fmt::format("Front faces test with {} while back faces test the opposite.", compare),
            [compare](FrameBuilder& b) {
              const auto opposite = static_cast<Compare>(static_cast<int>(compare) ^ 7);
              b.state.stencil = {true,
                                 true,
                                 {compare, kIncrementWrap, kKeep, kInvert, 0x93},
                                 {opposite, kDecrementWrap, kKeep, kZero, 0x93}};
              b.Triangles(BothWindings(b.bounds()));
            });
}

void AddMasks(CaseList& list) {
  const auto each_bit = [](std::uint8_t StencilFace::* mask, StencilFace face) {
    return [mask, face](FrameBuilder& b) {
      b.state.stencil.front = face;
      for (int bit = 0; bit < 8; ++bit) {
        b.state.stencil.front.*mask = static_cast<std::uint8_t>(1 << bit);
        b.Quad(Band(b, bit, 4));
      }
    };
  };
  AddOnRamp(list, "read_mask.each_bit", "Each bit of the read mask selects that bit alone.",
            each_bit(&StencilFace::read_mask, {.compare = Compare::kEqual, .reference = 0xc6}));
  AddOnRamp(list, "write_mask.each_bit", "Each bit of the write mask lets that bit alone change.",
            each_bit(&StencilFace::write_mask, {.on_pass = kInvert}));
  AddOnRamp(list, "write_mask.each_op",
            "An operation sees the whole value; the mask acts after it.", [](FrameBuilder& b) {
              for (const StencilOp op : ValuesOf<StencilOp>()) {
                b.state.stencil.front = {.on_pass = op, .reference = 0xd9, .write_mask = 0x3c};
                b.Quad(Band(b, static_cast<int>(op), 4));
              }
            });
  const auto once = [](StencilFace face) {
    return [face](FrameBuilder& b) {
      b.state.stencil.front = face;
      b.Triangles(BothWindings(Band(b, 0, 16)));
    };
  };
  AddOnRamp(list, "write_mask.zero", "With a write mask of 0 the test runs and nothing is written.",
            once({Compare::kLess, kZero, kZero, kInvert, 0x80, 0xff, 0}));
  AddOnRamp(list, "read_mask.zero", "With a read mask of 0 every value equals the reference.",
            once({Compare::kEqual, kZero, kZero, kInvert, 0x80, 0}));
  AddOnRamp(list, "read_mask.not_on_replace", "The read mask does not cut what replace writes.",
            once({Compare::kNotEqual, kKeep, kKeep, kReplace, 0xe7, 0x0f, 0xff}));
  AddOnRamp(list, "masks.disjoint", "One field of bits is tested while another counts.",
            once({Compare::kEqual, kKeep, kKeep, kIncrementWrap, 0x80, 0xc0, 0x3f}));
}

void AddPerFaceValues(CaseList& list) {
  constexpr StencilFace kFace{Compare::kLess, kReplace, kKeep, kInvert, 0x47};
  const auto add = [&](const char* what, const auto& change) {
    StencilFace other = kFace;
    change(other);
    AddOnRamp(
        list, fmt::format("per_face.{}", what),
        fmt::format("The faces differ only in their {}, one way round and then the other.", what),
        [=](FrameBuilder& b) {
          b.state.stencil = {true, true, kFace, other};
          b.Triangles(BothWindings(Band(b, 0, 16)));
          b.state.stencil = {true, true, other, kFace};
          b.Triangles(BothWindings(Band(b, 1, 16)));
        });
  };
  add("reference", [](StencilFace& face) { face.reference = 0xb8; });
  add("read_mask", [](StencilFace& face) { face.read_mask = 0x8e; });
  add("write_mask", [](StencilFace& face) { face.write_mask = 0xc3; });
}

void AddWideReference(CaseList& list, Api api) {
  AddOnRamp(list, fmt::format("reference.above_255.{}", api),
            api == Api::kOpenGl ? "OpenGL clamps a reference to 255 before it compares."
                                : "Direct3D compares the low eight bits of a reference.",
            [api](FrameBuilder& b) {
              b.frame().api = api;
              int band = 0;
              for (const std::uint32_t reference : {256, 384, 0x1fe, 0x10001}) {
                b.state.stencil.front = {Compare::kGreater, kKeep, kKeep, kInvert, reference};
                b.Quad(Band(b, band++, 8));
              }
            });
}

// `layers` quads over the same pixels, in one draw.
void Pile(FrameBuilder& b, const Rect& rect, StencilOp op, int layers) {
  b.state.stencil.front.on_pass = op;
  Corners pile;
  for (int i = 0; i < layers; ++i) pile = std::move(pile) + QuadCorners(rect);
  b.Triangles(pile);
}

void AddCounting(CaseList& list, const char* kind, StencilOp up, StencilOp down) {
  AddOnRamp(list, fmt::format("limits.{}", kind),
            fmt::format("Many layers of one draw take {} past 255 and {} past 0.", up, down),
            [=](FrameBuilder& b) {
              Pile(b, Band(b, 0, 2), up, 100);
              Pile(b, Band(b, 1, 2), up, 300);
              Pile(b, Band(b, 2, 2), down, 100);
              Pile(b, Band(b, 3, 2), down, 300);
            });
  AddOnRamp(list, fmt::format("order.{}", kind),
            fmt::format("Draws take effect in order: {} before {}, and the reverse.", down, up),
            [=](FrameBuilder& b) {
              Pile(b, Band(b, 0, 8), down, 3);
              Pile(b, Band(b, 0, 16), up, 3);
              Pile(b, Band(b, 1, 8), down, 3);
            });
  AddOnRamp(list, fmt::format("two_sided.order.{}", kind),
            fmt::format("Triangles of one draw take effect in order, with {} and {}.", up, down),
            [=](FrameBuilder& b) {
              b.state.stencil = {true, true, {.on_pass = up}, {.on_pass = down}};
              const Corners upper = QuadCorners(Band(b, 0, 8));
              const Corners lower = QuadCorners(Band(b, 1, 8));
              b.Triangles(Reversed(upper + upper) + upper + lower + lower + Reversed(lower));
            });
}

void AddSwitches(CaseList& list) {
  static constexpr StencilFace kBusy{Compare::kLess, kIncrementWrap, kZero, kInvert, 0x80};
  const auto nearer_and_farther = [](FrameBuilder& b) {
    b.Triangles(BothWindings(Band(b, 0, 8), kNearer) + BothWindings(Band(b, 1, 8), kFarther));
  };
  AddOnRamp(list, "outcomes.exclusive", "Each fragment runs exactly one of the three operations.",
            [=](FrameBuilder& b) {
              b.state.depth.test = true;
              b.state.stencil.front = {Compare::kLess, kIncrementWrap, kDecrementWrap, kInvert,
                                       0x80};
              nearer_and_farther(b);
              RevealDepth(b);
            });
  AddOnRamp(list, "depth_test_off", "With the depth test off, the pass operation runs.",
            [=](FrameBuilder& b) {
              b.state.depth.compare = Compare::kNever;
              b.state.stencil.front = kBusy;
              nearer_and_farther(b);
            });
  AddOnRamp(list, "test_off", "With the stencil test off, nothing is tested or written.",
            [=](FrameBuilder& b) {
              b.state.depth = kTestDepth;
              b.state.stencil = {.front = kBusy};
              nearer_and_farther(b);
            });
  AddOnRamp(list, "one_sided.ignores_back", "One-sided, back faces use the front's state.",
            [=](FrameBuilder& b) {
              b.state.depth = kTestDepth;
              b.state.stencil = {
                  true, false, kBusy, {Compare::kNever, kZero, kKeep, kKeep, 1, 2, 4}};
              nearer_and_farther(b);
            });
  AddOnRamp(list, "two_sided.then_one_sided", "Leaving two-sided mode drops the back's state.",
            [](FrameBuilder& b) {
              b.state.stencil = {
                  true, true, kBusy, {Compare::kGreater, kZero, kKeep, kReplace, 0x80}};
              for (int band = 0; band < 4; ++band) {
                b.state.stencil.two_sided = band % 2 == 0;
                b.Triangles(BothWindings(Band(b, band, 8)));
              }
            });
}

void AddDirectReadback(CaseList& list, const std::string& suffix,
                       std::optional<DepthFormat> format) {
  list.Add("stencil.readback.direct" + suffix,
           "The API's own readback gives stencil in the layout that it documents.",
           [format](FrameBuilder& b) {
             b.frame().target.depth_format = format;
             LayPatches(b);
             b.Add(Capture{"direct", kStencilPlane, /*direct=*/true});
           });
}

}  // namespace

void AddStencilCases(CaseList& list) {
  for (const StencilOp op : ValuesOf<StencilOp>()) AddOperation(list, op);
  for (const Compare compare : ValuesOf<Compare>()) AddFunction(list, compare);
  AddMasks(list);
  AddPerFaceValues(list);
  for (const Api api : {Api::kOpenGl, Api::kDirect3d9, Api::kDirect3d11})
    AddWideReference(list, api);
  AddCounting(list, "wrapping", kIncrementWrap, kDecrementWrap);
  AddCounting(list, "saturating", kIncrementSaturate, kDecrementSaturate);
  AddSwitches(list);
  AddDirectReadback(list, "", std::nullopt);
  AddDirectReadback(list, "_d32fs8", DepthFormat::kD32FS8);
}

}  // namespace gnomon
