// The keys of messages and frame files. Stored files depend on every name here and on the default
// of every optional member: add optional members freely, and change nothing else.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "drivers/protocol/messages.h"

namespace gnomon::schema {

inline constexpr int kFrameVersion = 1;

template <class Owner, class Value>
struct Member {
  std::string_view key;
  Value Owner::* field;
  bool required;
};

template <class Owner, class Value>
constexpr Member<Owner, Value> Required(std::string_view key, Value Owner::* field) {
  return {key, field, true};
}

// Left out when it has the value that it has in Owner{}.
template <class Owner, class Value>
constexpr Member<Owner, Value> Optional(std::string_view key, Value Owner::* field) {
  return {key, field, false};
}

// A struct is an object with these members. That of a SetState is in state_fields.h.
template <class Struct>
inline constexpr auto kMembers = nullptr;

template <class Struct>
  requires std::is_empty_v<Struct>
inline constexpr auto kMembers<Struct> = std::tuple{};

template <class Pixel>
inline constexpr auto kMembers<Image<Pixel>> =
    std::tuple{Required("width", &Image<Pixel>::width), Required("height", &Image<Pixel>::height),
               Required("pixels", &Image<Pixel>::pixels)};

template <>
inline constexpr auto kMembers<Target> =
    std::tuple{Required("width", &Target::width), Required("height", &Target::height),
               Optional("depth_format", &Target::depth_format),
               Optional("samples", &Target::samples), Optional("window", &Target::window)};

template <>
inline constexpr auto kMembers<Texels> =
    std::tuple{Optional("color", &Texels::color), Optional("depth", &Texels::depth),
               Optional("stencil", &Texels::stencil)};

template <>
inline constexpr auto kMembers<Surface> = std::tuple{
    Required("width", &Surface::width),     Required("height", &Surface::height),
    Required("kind", &Surface::kind),       Optional("depth_format", &Surface::depth_format),
    Optional("samples", &Surface::samples), Optional("levels", &Surface::levels),
    Optional("layers", &Surface::layers),   Optional("texels", &Surface::texels)};

template <>
inline constexpr auto kMembers<SurfaceView> =
    std::tuple{Required("surface", &SurfaceView::surface), Optional("level", &SurfaceView::level),
               Optional("layer", &SurfaceView::layer), Optional("layers", &SurfaceView::layers)};

template <>
inline constexpr auto kMembers<Fetch> = std::tuple{
    Required("from", &Fetch::from),       Required("plane", &Fetch::plane),
    Required("use", &Fetch::use),         Optional("sample", &Fetch::sample),
    Optional("dx", &Fetch::dx),           Optional("dy", &Fetch::dy),
    Optional("swizzle", &Fetch::swizzle), Optional("radius", &Fetch::radius),
    Optional("lit", &Fetch::lit),         Optional("input_attachment", &Fetch::input_attachment)};

template <>
inline constexpr auto kMembers<Attachment> = std::tuple{
    Required("view", &Attachment::view),       Optional("load", &Attachment::load),
    Optional("store", &Attachment::store),     Optional("read_only", &Attachment::read_only),
    Optional("resolve", &Attachment::resolve), Optional("resolve_mode", &Attachment::resolve_mode)};

template <>
inline constexpr auto kMembers<BeginPass> =
    std::tuple{Optional("color", &BeginPass::color),
               Optional("depth", &BeginPass::depth),
               Optional("stencil", &BeginPass::stencil),
               Optional("clear_color", &BeginPass::clear_color),
               Optional("clear_depth", &BeginPass::clear_depth),
               Optional("clear_stencil", &BeginPass::clear_stencil),
               Optional("area", &BeginPass::area),
               Optional("implicit_samples", &BeginPass::implicit_samples)};

template <>
inline constexpr auto kMembers<CopySurface> = std::tuple{
    Required("call", &CopySurface::call),           Required("planes", &CopySurface::planes),
    Required("from", &CopySurface::from),           Required("to", &CopySurface::to),
    Required("from_rect", &CopySurface::from_rect), Required("to_rect", &CopySurface::to_rect),
    Optional("mirror_x", &CopySurface::mirror_x),   Optional("mirror_y", &CopySurface::mirror_y)};

template <>
inline constexpr auto kMembers<UpdateSurface> =
    std::tuple{Required("to", &UpdateSurface::to), Optional("x", &UpdateSurface::x),
               Optional("y", &UpdateSurface::y), Required("texels", &UpdateSurface::texels)};

template <>
inline constexpr auto kMembers<DiscardSurface> = std::tuple{
    Required("view", &DiscardSurface::view), Required("planes", &DiscardSurface::planes)};

template <>
inline constexpr auto kMembers<Buffer> =
    std::tuple{Required("data", &Buffer::data), Optional("usage", &Buffer::usage)};

template <>
inline constexpr auto kMembers<Clear> = std::tuple{Optional("color", &Clear::color),
                                                   Optional("depth", &Clear::depth),
                                                   Optional("stencil", &Clear::stencil),
                                                   Optional("rect", &Clear::rect),
                                                   Optional("stencil_mask", &Clear::stencil_mask),
                                                   Optional("native", &Clear::native)};

template <>
inline constexpr auto kMembers<ShaderCall> = std::tuple{
    Required("name", &ShaderCall::name), Optional("first_varying", &ShaderCall::first_varying),
    Optional("varyings", &ShaderCall::varyings), Optional("constants", &ShaderCall::constants)};

template <>
inline constexpr auto kMembers<Draw> =
    std::tuple{Optional("first", &Draw::first), Required("count", &Draw::count),
               Optional("base_vertex", &Draw::base_vertex),
               Optional("vertex_offset", &Draw::vertex_offset), Optional("shader", &Draw::shader)};

template <>
inline constexpr auto kMembers<UpdateBuffer> =
    std::tuple{Required("buffer", &UpdateBuffer::buffer), Optional("offset", &UpdateBuffer::offset),
               Required("mode", &UpdateBuffer::mode), Required("data", &UpdateBuffer::data)};

template <>
inline constexpr auto kMembers<UpdateTexture> =
    std::tuple{Required("texture", &UpdateTexture::texture), Optional("x", &UpdateTexture::x),
               Optional("y", &UpdateTexture::y), Required("texels", &UpdateTexture::texels)};

template <>
inline constexpr auto kMembers<Marker> = std::tuple{Required("name", &Marker::name)};

template <>
inline constexpr auto kMembers<Capture> =
    std::tuple{Required("name", &Capture::name),     Required("planes", &Capture::planes),
               Optional("direct", &Capture::direct), Optional("from", &Capture::from),
               Optional("sample", &Capture::sample), Optional("way", &Capture::way)};

template <>
inline constexpr auto kMembers<ResetDevice> = std::tuple{Optional("lost", &ResetDevice::lost)};

template <>
inline constexpr auto kMembers<Frame> =
    std::tuple{Required("target", &Frame::target),     Optional("api", &Frame::api),
               Optional("buffers", &Frame::buffers),   Optional("textures", &Frame::textures),
               Optional("surfaces", &Frame::surfaces), Optional("paths", &Frame::paths),
               Required("commands", &Frame::commands)};

template <>
inline constexpr auto kMembers<CapturedPlanes> = std::tuple{
    Required("name", &CapturedPlanes::name), Optional("color", &CapturedPlanes::color),
    Optional("depth", &CapturedPlanes::depth), Optional("stencil", &CapturedPlanes::stencil)};

template <>
inline constexpr auto kMembers<DeviceProfile> =
    std::tuple{Required("api", &DeviceProfile::api),
               Required("subpixel_bits", &DeviceProfile::subpixel_bits),
               Required("depth_format", &DeviceProfile::depth_format),
               Required("max_image_size", &DeviceProfile::max_image_size),
               Required("capabilities", &DeviceProfile::capabilities),
               Optional("subtexel_bits", &DeviceProfile::subtexel_bits),
               Optional("sample_positions", &DeviceProfile::sample_positions)};

template <>
inline constexpr auto kMembers<DeviceInfo> =
    std::tuple{Required("renderer", &DeviceInfo::renderer),
               Required("driver_version", &DeviceInfo::driver_version),
               Required("library", &DeviceInfo::library),
               Required("software", &DeviceInfo::software),
               Optional("wine", &DeviceInfo::wine),
               Optional("bit_planes", &DeviceInfo::bit_planes),
               Required("profile", &DeviceInfo::profile)};

template <>
inline constexpr auto kMembers<RunRequest> = std::tuple{Required("frame", &RunRequest::frame)};

template <>
inline constexpr auto kMembers<TimeRequest> = std::tuple{
    Required("frame", &TimeRequest::frame), Required("iterations", &TimeRequest::iterations)};

template <>
inline constexpr auto kMembers<ExpectedRegion> = std::tuple{
    Required("rect", &ExpectedRegion::rect), Required("ranges", &ExpectedRegion::ranges)};

template <>
inline constexpr auto kMembers<ExpectedPlane> =
    std::tuple{Required("capture", &ExpectedPlane::capture),
               Required("plane", &ExpectedPlane::plane),
               Required("regions", &ExpectedPlane::regions),
               Optional("api", &ExpectedPlane::api),
               Optional("depth_format", &ExpectedPlane::depth_format),
               Optional("sample_positions", &ExpectedPlane::sample_positions),
               Optional("subpixel_bits", &ExpectedPlane::subpixel_bits),
               Optional("subtexel_bits", &ExpectedPlane::subtexel_bits)};

template <>
inline constexpr auto kMembers<RecordRequest> =
    std::tuple{Required("frame", &RecordRequest::frame), Required("mode", &RecordRequest::mode),
               Optional("expected", &RecordRequest::expected)};

template <>
inline constexpr auto kMembers<Recording> =
    std::tuple{Required("program", &Recording::program), Required("excerpt", &Recording::excerpt),
               Required("failed", &Recording::failed)};

template <>
inline constexpr auto kMembers<ErrorReply> = std::tuple{
    Required("message", &ErrorReply::message), Optional("unsupported", &ErrorReply::unsupported)};

template <class Struct>
concept Record = !std::is_null_pointer_v<decltype(kMembers<Struct>)>;

template <Record Struct, class Visitor>
void ForEachMember(const Visitor& visit) {
  std::apply([&](const auto&... member) { (visit(member), ...); }, kMembers<Struct>);
}

// A variant is an object with one member, whose key names the alternative.
template <class Variant>
inline constexpr auto kAlternatives = nullptr;

template <>
inline constexpr auto kAlternatives<BufferData> = Names("float32", "uint16", "uint32");

template <>
inline constexpr auto kAlternatives<Command> =
    Names("clear", "set_state", "draw", "update_buffer", "update_texture", "break_pass",
          "end_frame", "reset_device", "marker", "capture", "begin_pass", "end_pass",
          "copy_surface", "update_surface", "discard_surface");

template <>
inline constexpr auto kAlternatives<Request> = Names("describe", "run", "time", "record");

template <>
inline constexpr auto kAlternatives<Reply> =
    Names("device", "captures", "timings", "error", "recording");

// The target's surfaces go by name, from kTargetColor downwards, and the others by number.
inline constexpr auto kTargetSurfaces = Names("target_color", "target_depth_stencil");

// A colour mask is those of these letters whose channel is written.
inline constexpr std::string_view kChannels = "rgba";

// An element of a buffer or an image. A vector of them is one flat run of ScalarOf<Element>.
template <class Element>
concept BulkElement = std::is_arithmetic_v<Element> || std::is_same_v<Element, Rgba8>;

template <BulkElement Element>
using ScalarOf = std::conditional_t<std::is_arithmetic_v<Element>, Element, std::uint8_t>;

// Byte strings are copied to and from memory as they are.
static_assert(std::endian::native == std::endian::little);

}  // namespace gnomon::schema
