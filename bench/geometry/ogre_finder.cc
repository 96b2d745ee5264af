#include "bench/geometry/ogre_finder.h"

#include <OgreDefaultHardwareBufferManager.h>
#include <OgreEdgeListBuilder.h>
#include <OgreVertexIndexData.h>

#include <vector>

namespace gnomon {
namespace {

// Buffers in plain memory, so no render system is needed. OGRE allows one manager at a time. It is
// never destroyed, since a finder that is kept until the program ends still needs it.
Ogre::HardwareBufferManager& Buffers() {
  static auto* const manager = new Ogre::DefaultHardwareBufferManager;
  return *manager;
}

class OgreFinder final : public SilhouetteFinder {
 public:
  explicit OgreFinder(std::span<const Mesh> poses) : vertices_(&Buffers()) {
    const Mesh& rest = poses.front();
    for (const Mesh& pose : poses) {
      poses_.push_back(Buffers().createVertexBuffer(sizeof(Vec3), pose.positions.size(),
                                                    Ogre::HardwareBuffer::HBU_STATIC));
      poses_.back()->writeData(0, poses_.back()->getSizeInBytes(), pose.positions.data());
    }
    vertices_.vertexCount = rest.positions.size();
    vertices_.vertexDeclaration->addElement(0, 0, Ogre::VET_FLOAT3, Ogre::VES_POSITION);
    vertices_.vertexBufferBinding->setBinding(0, poses_.front());

    indices_.indexCount = 3 * rest.triangles.size();
    indices_.indexBuffer = Buffers().createIndexBuffer(
        Ogre::HardwareIndexBuffer::IT_32BIT, indices_.indexCount, Ogre::HardwareBuffer::HBU_STATIC);
    indices_.indexBuffer->writeData(0, indices_.indexBuffer->getSizeInBytes(),
                                    rest.triangles.data());
  }

  void Build() override {
    data_.reset();
    Ogre::EdgeListBuilder builder;
    builder.addVertexData(&vertices_);
    builder.addIndexData(&indices_);
    data_.reset(builder.build());
  }

  // This and updateTriangleLightFacing call OGRE's SIMD routines.
  void Pose(std::size_t pose) override { data_->updateFaceNormals(0, poses_[pose]); }

  // EdgeData only marks the triangles, so the edges are walked here. The list keeps its memory.
  std::span<const SilhouetteEdge> Find(const Vec4& light) override {
    data_->updateTriangleLightFacing({light.x, light.y, light.z, light.w});
    const char* const facing = data_->triangleLightFacings.data();
    edges_.clear();
    for (const Ogre::EdgeData::Edge& edge : data_->edgeGroups.front().edges) {
      const bool first = facing[edge.triIndex[0]] != 0;
      const bool second = !edge.degenerate && facing[edge.triIndex[1]] != 0;
      if (first == second) continue;
      edges_.push_back({static_cast<std::uint32_t>(edge.vertIndex[first ? 0 : 1]),
                        static_cast<std::uint32_t>(edge.vertIndex[first ? 1 : 0])});
    }
    return edges_;
  }

  std::uint32_t MeshVertex(std::uint32_t end) const override { return end; }

  // Its planes are floats, which misjudge a few triangles that are nearly edge on.
  double Tolerance() const override { return 0.01; }

 private:
  std::vector<Ogre::HardwareVertexBufferSharedPtr> poses_;
  Ogre::VertexData vertices_;
  Ogre::IndexData indices_;
  std::unique_ptr<Ogre::EdgeData> data_;
  std::vector<SilhouetteEdge> edges_;
};

}  // namespace

std::unique_ptr<SilhouetteFinder> MakeOgreFinder(std::span<const Mesh> poses) {
  return std::make_unique<OgreFinder>(poses);
}

}  // namespace gnomon
