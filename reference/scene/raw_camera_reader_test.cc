#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "reference/base/input_error.h"
#include "reference/base/scratch_folder.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

Scene Read(const std::string& members) {
  const ScratchFolder scratch;
  return ReadScene(scratch.Write("scene.json", "{" + members + "}"));
}

// As the matrix lies in memory in OpenGL, and in Direct3D with its row vectors.
std::string Columns(const Matrix& m) {
  const auto& [a, b, c, d] = m.rows;
  return fmt::format("[{},{},{},{}, {},{},{},{}, {},{},{},{}, {},{},{},{}]", a.x, b.x, c.x, d.x,
                     a.y, b.y, c.y, d.y, a.z, b.z, c.z, d.z, a.w, b.w, c.w, d.w);
}

// Off-centre and skewed. `ahead` is -1 for a right-handed eye and 1 for a left-handed one.
Matrix Frustum(double ahead, double slope, double at_eye) {
  return {
      {{{1.5, 0.1, 0.25, 0}, {0, 2, -0.5, 0}, {0, 0, ahead * slope, at_eye}, {0, 0, ahead, 0}}}};
}

struct Convention {
  const char* clip_space;
  Matrix projection;  // With its near plane at 1.
  double far_distance;
};

TEST(RawCamera, PutsEachPointWhereTheMatricesDoAndKeepsTheirPlanes) {
  const Matrix view = Translation({1, -2, -7}) * Rotation({20, 130, -15});
  for (const auto& [space, projection, far_distance] :
       {Convention{"opengl", Frustum(-1, 1.5, -2.5), 5},
        Convention{"opengl", Frustum(-1, 1, -2), 0},
        Convention{"direct3d", Frustum(1, 1.25, -1.25), 5},
        Convention{"direct3d", Frustum(1, -0.25, 1.25), 5},  // Reversed depth.
        Convention{"vulkan", Frustum(-1, 0, 1), 0}}) {       // Reversed, with no far plane.
    for (const std::string& matrices :
         {fmt::format(R"("view": {}, "projection": {})", Columns(view), Columns(projection)),
          fmt::format(R"("projection": {})", Columns(projection * view))}) {
      SCOPED_TRACE(space + matrices);
      const Camera camera =
          Read(fmt::format(R"("matrix_order": "columns", "camera": {{"clip_space": "{}", {}}})",
                           space, matrices))
              .camera;
      EXPECT_NEAR(camera.near_distance, 1, 1e-9);
      EXPECT_NEAR(camera.far_distance.value_or(0), far_distance, 1e-9);
      for (const Vec4d& point : {Vec4d{0, 0, 0, 1}, {3, 1, 0, 1}, {0, -2, 5, 1}, {1, 4, 1, 1}}) {
        const Vec4d theirs = projection * (view * point);
        const Vec4d ours = ProjectionMatrix(camera, 3) * (ViewMatrix(camera) * point);
        EXPECT_NEAR(ours.x, theirs.x, 1e-9);
        EXPECT_NEAR(ours.y, std::string(space) == "vulkan" ? -theirs.y : theirs.y, 1e-9);
        EXPECT_NEAR(ours.w, theirs.w, 1e-9);
      }
    }
  }
}

TEST(RawCamera, TheOrderHoldsForObjectsToo) {
  const Scene scene = Read(R"("matrix_order": "columns", "objects": [
      {"shape": "box", "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 4,5,6,1]},
      {"shape": "box", "matrix": [[1,0,0,0], [0,1,0,0], [0,0,1,0], [4,5,6,1]]}])");
  for (const SceneObject& box : scene.objects) EXPECT_EQ(box.matrix, Translation({4, 5, 6}));
}

TEST(RawCamera, RefusesWhatItCannotDraw) {
  const auto refuses = [](const std::string& members, const std::string& message) {
    EXPECT_THAT([&] { Read(members); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  };
  const auto camera = [](const std::string& last_rows, const std::string& more = "") {
    return R"("camera": {"clip_space": "opengl", "projection": [[1,0,0,0], [0,1,0,0], )" +
           last_rows + "]" + more + "}";
  };
  const std::string sound = "[0,0,-1,-2], [0,0,-1,0]";
  refuses(camera("[0,0,-1,0], [0,0,0,1]"), "camera.projection: it is orthographic");
  refuses(camera("[0.3,0,-1,-2], [0,0,-1,0]"), "oblique");
  refuses(camera("[0,0,-1,0], [0,0,-1,0]"), "no near plane");
  refuses(camera("[0,0,-1,-2], [1,0,0,0]"), "flattens the image");
  refuses(camera(sound, R"(, "near": 1)"), "camera.near: a camera with");
  refuses(camera(sound, R"(, "view": [[1,0,0,0], [0,1,0,0], [0,0,1,0], [4,5,6,1]])"),
          R"(the scene needs "matrix_order": "columns")");
  refuses(camera(sound, R"(, "view": [1,0,0,0, 0,1,0,0, 0,0,1,0, 4,5,6,1])"), "16 numbers in one");
  refuses(R"("camera": {"projection": []})", R"(needs "clip_space")");
  refuses(R"("camera": {"view": []})", "projection");
  refuses(R"("matrix_order": "rows")", "the scene has no");
}

}  // namespace
}  // namespace gnomon
