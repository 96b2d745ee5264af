#include "reference/raster/plain/shade.h"

#include <algorithm>
#include <cmath>

namespace gnomon {
namespace {

// `index` is a whole number of any size.
int WrapIndex(double index, int size, Wrap wrap) {
  if (wrap == Wrap::kRepeat) index -= size * std::floor(index / size);
  return static_cast<int>(std::clamp(index, 0.0, size - 1.0));
}

Color Sample(const Texture& texture, const Sampler& sampler, double u, double v) {
  const auto texel = [&](double column, double row) {
    const Rgba8& bytes = texture.at(WrapIndex(column, texture.width, sampler.wrap),
                                    WrapIndex(row, texture.height, sampler.wrap));
    return Color{bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0, bytes[3] / 255.0};
  };
  const double x = u * texture.width;
  const double y = v * texture.height;
  if (sampler.filter == Filter::kNearest) return texel(std::floor(x), std::floor(y));

  const auto mix = [](Color from, const Color& to, double share) {
    for (int channel = 0; channel < 4; ++channel) {
      from[channel] += share * (to[channel] - from[channel]);
    }
    return from;
  };
  const double left = std::floor(x - 0.5);
  const double top = std::floor(y - 0.5);
  const double across = x - 0.5 - left;
  return mix(mix(texel(left, top), texel(left + 1, top), across),
             mix(texel(left, top + 1), texel(left + 1, top + 1), across), y - 0.5 - top);
}

}  // namespace

Color FactorOf(const Fetch& fetch, const FetchedPlane& plane, int x, int y) {
  if (fetch.use == FetchUse::kOutput) return {1, 1, 1, 1};
  if (fetch.use == FetchUse::kLitShare) {
    int lit = 0;
    for (int row = y - fetch.radius; row <= y + fetch.radius; ++row) {
      for (int column = x - fetch.radius; column <= x + fetch.radius; ++column) {
        lit += static_cast<int>(plane.StencilAt(column, row) == fetch.lit);
      }
    }
    const double side = 2 * fetch.radius + 1;
    const double share = lit / (side * side);
    return {share, share, share, share};
  }
  const double value =
      fetch.plane == Plane::kDepth ? plane.DepthAt(x, y) : plane.StencilAt(x, y) / 255.0;
  const std::array<double, 5> sources{value, 0, 0, 1, 0};
  Color factor{};
  for (int channel = 0; channel < 4; ++channel)
    factor[channel] = sources[static_cast<int>(fetch.swizzle[channel])];
  return factor;
}

PieceShader::PieceShader(const Pipeline& pipeline, std::size_t index,
                         const SnappedTriangle& triangle,
                         const std::array<WindowVertex, 3>& corners)
    : pipeline_(&pipeline), edges_(triangle.edges) {
  for (std::size_t drawn = 0; drawn < 3; ++drawn) {
    const std::size_t vertex = pipeline.fetch.VertexAt(3 * index + drawn);
    const Attributes given = pipeline.fetch.AttributesOf(vertex);
    const std::span<const float> varyings = pipeline.fetch.VaryingsOf(vertex);
    varyings_.resize(varyings.size());
    for (std::size_t corner = 0; corner < 3; ++corner) {
      inverse_w_[corner] = corners[corner].inverse_w;
      for (std::size_t i = 0; i < given.size(); ++i) {
        attributes_[corner][i] += corners[corner].weights[drawn] * given[i];
      }
      for (std::size_t i = 0; i < varyings.size(); ++i) {
        varyings_[i][corner] += corners[corner].weights[drawn] * varyings[i];
      }
    }
  }
}

std::array<double, 3> PieceShader::WeightsAt(int x, int y) const {
  const auto short_of_sample = [&](int by_x, int by_y) {
    std::array<double, 3> weights{};
    for (int corner = 0; corner < 3; ++corner) {
      const EdgeFunction& edge = edges_[corner];
      const std::int64_t value =
          edge.At(x, y) - (edge.per_x * by_x + edge.per_y * by_y) / kSubpixels;
      weights[corner] = static_cast<double>(value) * inverse_w_[corner];
    }
    return weights;
  };
  const auto at_center =
      short_of_sample(SubpixelsToSample(*pipeline_, 0), SubpixelsToSample(*pipeline_, 1));
  // The centre may lie beyond the horizon of the triangle's plane.
  return at_center[0] + at_center[1] + at_center[2] > 0 ? at_center : short_of_sample(0, 0);
}

Color PieceShader::UnfetchedAt(int x, int y) const {
  const std::optional<ShaderCall>& call = pipeline_->fetch.call();
  if (!call) return FixedAt(x, y);
  const auto [a, b, c] = WeightsAt(x, y);
  std::array<double, ShaderCall::kMaxVaryings> varyings{};
  for (std::size_t i = 0; i < varyings_.size(); ++i) {
    varyings[i] = (a * varyings_[i][0] + b * varyings_[i][1] + c * varyings_[i][2]) / (a + b + c);
  }
  Color color = pipeline_->table_shader->shade(
      {FixedAt(x, y), std::span(varyings).first(varyings_.size()), call->constants});
  for (double& channel : color) channel = channel > 0 ? std::min(channel, 1.0) : 0;
  return color;
}

Color PieceShader::At(int x, int y) const {
  Color color = UnfetchedAt(x, y);
  const std::optional<Fetch>& fetch = pipeline_->state.fetch;
  if (!fetch) return color;
  const Color factor = FactorOf(*fetch, pipeline_->fetched, x + fetch->dx, y + fetch->dy);
  for (int channel = 0; channel < 4; ++channel) color[channel] *= factor[channel];
  return color;
}

Color PieceShader::FixedAt(int x, int y) const {
  const State& state = pipeline_->state;
  if (!UsesVertexColor(state.shader)) {
    return {state.color[0], state.color[1], state.color[2], state.color[3]};
  }
  const std::array<double, 3> weights = WeightsAt(x, y);
  const double scale = 1 / (weights[0] + weights[1] + weights[2]);
  const auto interpolate = [&](int i) {
    return (weights[0] * attributes_[0][i] + weights[1] * attributes_[1][i] +
            weights[2] * attributes_[2][i]) *
           scale;
  };
  Color color{interpolate(0), interpolate(1), interpolate(2), interpolate(3)};
  if (pipeline_->samples > 1) {
    for (double& channel : color) channel = std::clamp(channel, 0.0, 1.0);
  }
  for (int unit = 0; unit < TextureCount(state.shader); ++unit) {
    const Sampler& sampler = state.samplers[unit];
    const Color texel = Sample(pipeline_->playback->texture(sampler.texture), sampler,
                               interpolate(4 + 2 * unit), interpolate(5 + 2 * unit));
    for (int channel = 0; channel < 4; ++channel) color[channel] *= texel[channel];
  }
  return color;
}

}  // namespace gnomon
