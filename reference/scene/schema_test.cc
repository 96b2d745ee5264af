// Holds docs/scene.schema.json to our scenes, by an independent validator, and to the reader.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <lodepng.h>

#include <array>
#include <cstdlib>
#include <set>
#include <string>
#include <vector>

#include "reference/base/scratch_folder.h"
#include "reference/json/document.h"
#include "reference/scene/scene_reader.h"

namespace gnomon {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kSchemaFile = GNOMON_SOURCE_DIR "/docs/scene.schema.json";

// Between them they have every key, since some exclude others.
constexpr std::array kFullScenes{
    R"({"$schema": "scene.schema.json", "version": 1, "description": "a", "size": [8, 8], "time": 1,
      "after": [0], "selection": true, "ambient": [0, 0, 0],
      "samples": 4, "window": true, "depth_format": "d16s8", "paths": ["core_profile"],
      "background": {"keyframes": [[0, [0, 0, 0]]], "loop": true},
      "camera": {"position": [0, 1, 9], "look_at": [0, 0, 0], "fov_y": 40, "near": 1, "far": 99},
      "shadow": {"method": "auto", "two_sided": true, "look": "modulated", "extrusion": "cpu", "distance": 9},
      "lighting": {"scissor": false, "depth_bounds": false},
      "lights": [
        {"type": "point", "position": {"keyframes": [[0, [0, 9, 0]]], "loop": true}, "color": [1, 1, 1],
         "ambient": [0, 0, 0], "shadow_color": [0, 0, 0], "shadow_density": 1,
         "radius": {"keyframes": [[0, 20]], "loop": true}, "falloff": {"keyframes": [[0, 1]], "loop": true},
         "intensity": {"keyframes": [[0, 1]], "loop": true}},
        {"type": "directional", "direction": {"keyframes": [[0, [0, -1, 0]]], "loop": true}}],
      "objects": [
        {"name": "a", "shape": "sheet", "detail": 1, "scale": {"keyframes": [[0, 2], [1, [1, 2, 3]]], "loop": true},
         "rotate": [0, 0, 0], "translate": [0, 0, 0], "spin": [0, 0, 0], "color": [1, 1, 1],
         "matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]], "emissive": [0, 0, 0], "opacity": 1,
         "casts_shadow": true, "lights": [], "children": [{"mesh": "a.obj", "lighting": {"invisible": true}}],
         "shadow": {"distance": 1, "volume": "translucent", "volume_color": [1, 1, 1], "volume_opacity": 1},
         "joints": [{"name": "a"}, {"name": "b", "parent": "a", "pivot": [0, 0, 0], "scale": 1,
                     "rotate": [0, 0, 0], "translate": [0, 0, 0], "spin": [0, 0, 0]}],
         "skin": [{"at": [0, 0, 0], "joints": ["a", "b", "a", "b"], "weights": [1, 1, 1, 1]}],
         "material": {"shading": "flat", "specular": [1, 1, 1], "shininess": 2, "alpha": false,
           "texture": {"checker": [[0, 0, 0], [1, 1, 1]], "filter": "nearest", "wrap": "clamp", "tiles": 2},
           "second_texture": {"file": "a.png", "filter": "nearest", "wrap": "clamp", "tiles": [1, 2], "mode": "glow"}}}]})",
    R"({"camera": {"right": [1, 0, 0], "up": [0, 1, 0], "forward": [0, 0, 1], "fov": 9, "fov_rule": "at-most"},
      "shadow": {"technique": "planar", "copy_depth": true, "deferred": true, "softness": 1},
      "objects": [
        {"batch": {"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [[0, 1, 2]],
                   "normals": [[0, 0, 1], [0, 0, 1], [0, 0, 1]], "colors": [[0, 0, 1], [0, 0, 1], [0, 0, 1]],
                   "uvs": [[0, 0], [1, 0], [0, 1]]},
         "shadow": {"receives": true},
         "material": {"texture": {"file": "a.png"}, "second_texture": {"checker": [[0, 0, 0], [1, 1, 1]]}}}]})",
    R"({"matrix_order": "columns",
      "camera": {"clip_space": "opengl", "view": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,-8,1],
                 "projection": [2,0,0,0, 0,2,0,0, 0,0,-1.002,-1, 0,0,-0.2002,0]},
      "lighting": {"mode": "lightmaps", "texel_size": 1, "cache_bytes": 999},
      "lights": [{"type": "point", "position": [0, 1, 0], "radius": 1, "sector": "a"}],
      "objects": [{"mesh": "a.obj", "lighting": {"sprite": true, "sector": "a"}},
                  {"mesh": "a.obj", "lighting": {"level": 1}, "animation": false}, {"mesh": "a.obj", "lighting": {"paint": 1}}]})"};

Json Parsed(std::string_view text) {
  return ParseJsonText(text, {.depth = 200, .values = 1 << 20});
}

// What lies between each opening and the next closing.
std::vector<std::string> Between(const std::string& text, const std::string& opening,
                                 const std::string& closing) {
  std::vector<std::string> parts;
  for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    at += opening.size();
    parts.push_back(text.substr(at, text.find(closing, at) - at));
  }
  return parts;
}

class SceneSchema : public testing::Test {
 protected:
  SceneSchema() {
    folder.Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    lodepng::encode(folder.path() / "a.png", std::vector<unsigned char>(4), 1, 1);
  }

  // Empty if the reader takes the scene.
  std::string ComplaintOfReader(const Json& scene) const {
    try {
      ParseScene(scene.dump(), folder.path());
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  // The scenes that python-jsonschema rejects. It also checks the schema itself.
  std::vector<Json> RejectedOf(const std::vector<Json>& scenes) const {
    std::string command =
        fmt::format("cd '{}' && /usr/bin/jsonschema --output pretty", folder.path().string());
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      command += " -i " + folder.Write(std::to_string(i), scenes[i].dump()).filename().string();
    }
    command += fmt::format(" '{}' >log 2>&1", kSchemaFile);
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    const std::string log = ReadFile(folder.path() / "log");
    std::vector<Json> rejected;
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      if (log.find(fmt::format("[SUCCESS]===({})", i)) != std::string::npos) continue;
      EXPECT_THAT(log, HasSubstr(fmt::format("[ValidationError]===({})", i)));
      rejected.push_back(scenes[i]);
    }
    EXPECT_EQ(status == 0, rejected.empty());
    return rejected;
  }

  ScratchFolder folder;
};

TEST_F(SceneSchema, AcceptsOurScenesAndTheExamplesOfTheDocs) {
  const fs::path source = GNOMON_SOURCE_DIR;
  std::vector<Json> scenes;
  for (const char* name : {"conformance/scenes", "bench/scenes"}) {
    for (const auto& file : fs::recursive_directory_iterator(source / name)) {
      if (file.path().extension() == ".json") scenes.push_back(Parsed(ReadFile(file)));
    }
  }
  const std::size_t files = scenes.size();
  for (const auto& page : fs::directory_iterator(source / "docs")) {
    if (page.path().extension() != ".md") continue;
    for (const std::string& block : Between(ReadFile(page), "```json\n", "```")) {
      const Json example = Parsed(block);
      const auto has = [&](auto... keys) { return (example.contains(keys) || ...); };
      if (has("shape", "mesh", "batch")) scenes.push_back({{"objects", Json::array({example})}});
      if (has("camera", "objects", "$schema")) scenes.push_back(example);
    }
  }
  EXPECT_GT(files, 50);
  EXPECT_GT(scenes.size(), files + 5);
  for (const char* text : kFullScenes) scenes.push_back(Parsed(text));
  EXPECT_THAT(RejectedOf(scenes), testing::IsEmpty());
}

TEST_F(SceneSchema, RejectsWhatTheReaderRejects) {
  std::vector<Json> scenes;
  for (
      const char* text : {
          R"([])",
          R"({"version": 2})",
          R"({"light": []})",
          R"({"size": [8193, 1]})",
          R"({"size": [1.5, 1]})",
          R"({"samples": 3})",
          R"({"depth_format": "d16"})",
          R"({"paths": ["dynamic_state", "dynamic_state"]})",
          R"({"description": "a\nb"})",
          R"({"ambient": [255, 0, 0]})",
          R"({"ambient": {"keyframes": []}})",
          R"({"ambient": {"keyframes": [[0, 1]]}})",
          R"({"camera": {"up": [0, 0, 0]}})",
          R"({"camera": {"forward": [0, 0, 1]}})",
          R"({"camera": {"projection": [[2,0,0,0], [0,2,0,0], [0,0,-1,-1], [0,0,-1,0]]}})",
          R"({"shadow": {"method": "zfail"}})",
          R"({"lights": [{"position": [0, 1, 0]}]})",
          R"({"lights": [{"type": "point"}]})",
          R"({"lights": [{"type": "directional", "direction": [0, 1, 0], "position": [0, 1, 0]}]})",
          R"({"objects": [{}]})",
          R"({"objects": [{"shape": "box", "mesh": "a.obj"}]})",
          R"({"objects": [{"mesh": "a.obj", "detail": 2}]})",
          R"({"objects": [{"shape": "box", "scale": [1, 0, 1]}]})",
          R"({"objects": [{"shape": "box", "matrix": [1, 0, 0, 1]}]})",
          R"({"objects": [{"shape": "box", "material": {"texture": {}}}]})",
          R"({"objects": [{"children": [{"shape": "box", "colour": [1, 1, 1]}]}]})",
      }) {
    scenes.push_back(Parsed(text));
    EXPECT_NE(ComplaintOfReader(scenes.back()), "") << text;
  }
  EXPECT_EQ(RejectedOf(scenes), scenes);
}

// Walks a scene beside the schema. At each rule it spoils the scene, and so has the reader say what
// it expects there.
class SceneSchemaDrift : public SceneSchema {
 protected:
  using Place = Json::json_pointer;

  // Any key of the reader's is a word in quotes in its source.
  SceneSchemaDrift() {
    for (const auto& file : fs::directory_iterator(GNOMON_SOURCE_DIR "/reference/scene")) {
      for (const std::string& word : Between(ReadFile(file), "\"", "\"")) {
        if (word.find_first_not_of("$_abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos) {
          words.insert(word);
        }
      }
    }
  }

  // Follows references, and takes the alternative of the value's form. Null if there is none.
  const Json* RuleFor(const Json& rule, const Json& value) const {
    if (rule.contains("$ref")) {
      return RuleFor(schema.at(Place(rule["$ref"].get<std::string>().substr(1))), value);
    }
    if (rule.contains("anyOf")) {
      for (const Json& alternative : rule["anyOf"]) {
        if (const Json* found = RuleFor(alternative, value)) return found;
      }
      return nullptr;
    }
    if (rule.contains("properties") != value.is_object()) return nullptr;
    if (rule.contains("items") != value.is_array()) return nullptr;
    const bool has_items = value.is_array() && !value.empty();
    return has_items && RuleFor(ItemRule(rule, 0), value[0]) == nullptr ? nullptr : &rule;
  }

  static const Json& ItemRule(const Json& list, std::size_t index) {
    return list["items"].is_array() ? list["items"][index] : list["items"];
  }

  static std::string ExpectationOf(const Json& rule) {
    if (rule.contains("enum")) {
      return fmt::format("one of \"{}\",",
                         fmt::join(rule["enum"].get<std::vector<std::string>>(), "\", \""));
    }
    const std::string type = rule.value("type", "integer");
    if (type == "boolean") return "true or false";
    if (type == "string") return "text";
    if (type == "number") {
      return fmt::format("a number from {:g} to {:g},", rule.value("minimum", 0.0),
                         rule.value("maximum", 0.0));
    }
    return fmt::format("a whole number from {} to {}", rule.value("minimum", 1),
                       rule.contains("maximum") ? rule["maximum"].dump() + "," : "");
  }

  void Compare(const Json& rule, const Json& scene, const Place& place) const {
    const auto complaint_with = [&](const Place& at, const Json& value) {
      Json spoilt = scene;
      spoilt[at] = value;
      return ComplaintOfReader(spoilt);
    };
    SCOPED_TRACE(place.to_string());
    if (rule.contains("properties")) {
      EXPECT_EQ(rule.at("additionalProperties"), false);
      for (const std::string& word : words) {
        const bool known =
            complaint_with(place / word, nullptr).find("unknown key") == std::string::npos;
        EXPECT_EQ(known, rule["properties"].contains(word)) << word;
      }
    } else if (rule.contains("maxItems")) {
      const auto most = rule["maxItems"].get<std::size_t>();
      // A matrix's first item tells its form.
      const Json too_many(most + 1, most <= 16 ? scene[place][0] : Json());
      EXPECT_THAT(complaint_with(place, too_many),
                  ContainsRegex(fmt::format("expected a list of ([0-9]+ to )?{},", most)));
    } else if (!rule.contains("items")) {
      EXPECT_THAT(complaint_with(place, nullptr), HasSubstr("expected " + ExpectationOf(rule)));
    }
  }

  void Walk(const Json& declared, const Json& scene, const Place& place) {
    const Json& value = scene[place];
    const Json* rule = RuleFor(declared, value);
    ASSERT_NE(rule, nullptr) << place.to_string();
    if (compared.emplace(&declared, rule).second) Compare(*rule, scene, place);
    reached.insert(&declared);
    if (value.is_object()) {
      for (const auto& member : value.items()) {
        Walk(rule->at("properties").at(member.key()), scene, place / member.key());
      }
    } else if (value.is_array()) {
      for (std::size_t i = 0; i < value.size(); ++i) Walk(ItemRule(*rule, i), scene, place / i);
    }
  }

  void ExpectEveryKeyReached(const Json& part) const {
    if (!part.is_structured()) return;
    if (part.contains("additionalProperties")) {
      for (const auto& member : part["properties"].items()) {
        EXPECT_TRUE(reached.contains(&member.value())) << "kFullScenes lack " << member.key();
      }
    }
    for (const Json& inner : part) ExpectEveryKeyReached(inner);
  }

  const Json schema = Parsed(ReadFile(kSchemaFile));
  std::set<std::string> words;
  std::set<std::pair<const Json*, const Json*>> compared;
  std::set<const Json*> reached;
};

TEST_F(SceneSchemaDrift, TheReaderHasTheSameKeysNamesAndRanges) {
  for (const char* text : kFullScenes) {
    const Json scene = Parsed(text);
    ASSERT_EQ(ComplaintOfReader(scene), "");
    Walk(schema, scene, Place());
  }
  ExpectEveryKeyReached(schema);
}

}  // namespace
}  // namespace gnomon
