#include "conformance/tools/diagnosis/inference.h"

#include <algorithm>
#include <utility>

namespace gnomon {
namespace {

// More would only cost replays.
constexpr std::size_t kMostCures = 3;

class Inferrer {
 public:
  Inferrer(const Experiments& experiments, const Effect* effect, bool exact)
      : experiments_(experiments), effect_(effect), exact_(exact) {
    for (const auto& [site, value] : experiments.readings()) seen_[site] = {site.knob, {value}};
    for (const Experiment& each : experiments.all()) {
      for (const auto& [site, value] : each.differences) {
        if (each.result == Experiment::Result::kFails) seen_[site].failing.insert(value);
        if (each.result != Experiment::Result::kFails && each.variations.size() == 1 &&
            each.variations.front().knob == site.knob)
          tried_without_.insert(site);
      }
    }
  }

  Inference Run() && {
    BlamePasses();
    // An amount at which a device fails now and then, as by rounding, says nothing.
    for (const auto& [site, variation] : result_.healing) {
      if (site.knob->form == Knob::Form::kAmount && !seen_.at(site).Threshold())
        erratic_.insert(site);
    }
    if (!erratic_.empty()) BlamePasses();
    Trigger& trigger = result_.trigger;
    for (const auto& [site, condition] : seen_) {
      if (site.knob->scope == Knob::Scope::kFrame && IsWorthNaming(site))
        trigger.of_frame.push_back(condition);
    }
    for (std::size_t at = 0; at < experiments_.smallest().steps.size(); ++at) AddStage(at);
    AddCures();
    return std::move(result_);
  }

 private:
  bool IsUsual(const Site& site) const {
    return experiments_.readings().at(site) == site.knob->usual;
  }

  // The knobs that may be why the experiment passed.
  std::vector<Site> SuspectsOf(const Experiment& pass) const {
    // Whatever heals a crash is a condition of it.
    const bool always_shows = effect_ != nullptr || experiments_.outcome().DriverFailed();
    std::vector<Site> suspects;
    for (const auto& [site, value] : pass.differences) {
      const std::set<std::string>& failing = seen_.at(site).failing;
      if (failing.contains(value) || erratic_.contains(site) ||
          (site.knob->exact && failing.size() > 1))
        continue;
      if (site.knob->incidental ? exact_ : always_shows || !IsUsual(site)) suspects.push_back(site);
    }
    return suspects;
  }

  // A pass with several suspects adds a condition only if none of them is one yet.
  void BlamePasses() {
    result_.healing.clear();
    for (auto& [site, condition] : seen_) condition.healing.clear();
    std::vector<std::pair<const Experiment*, std::vector<Site>>> passes;
    for (const Experiment& each : experiments_.all()) {
      if (each.result != Experiment::Result::kPasses || each.variations.size() > 1) continue;
      std::vector<Site> suspects = SuspectsOf(each);
      if (suspects.empty()) continue;
      if (effect_ != nullptr && !WouldShow(*effect_, each, experiments_.laboratory().profile())) {
        // An effect that is not exact may be blind to the very condition.
        std::erase_if(suspects, [&](const Site& site) { return exact_ || IsUsual(site); });
      }
      if (!suspects.empty()) passes.emplace_back(&each, std::move(suspects));
    }
    std::ranges::stable_sort(passes, {}, [](const auto& pass) { return pass.second.size(); });
    for (const auto& [pass, suspects] : passes) {
      const auto known = std::ranges::find_if(
          suspects, [&](const Site& site) { return result_.healing.contains(site); });
      if (known != suspects.end() && known != suspects.begin()) continue;
      const Site& site = suspects.front();
      const std::string& value = pass->differences.at(site);
      const bool first = seen_[site].healing.empty();
      const bool is_new = seen_[site].healing.insert(value).second;
      if (first || (is_new && value == site.knob->usual))
        result_.healing[site] = pass->variations.front();
    }
  }

  bool IsOfEffect(const Site& site) const {
    return exact_ && effect_->knob == site.knob && effect_->step == site.step;
  }

  // The device never failed without it, though no frame without it could have shown the fault: the
  // stencil test, say, for a bug in a stencil operation.
  bool IsImplied(const Site& site) const {
    const Knob& knob = *site.knob;
    if (knob.form == Knob::Form::kAmount || seen_.at(site).failing.contains(knob.usual))
      return false;
    if (knob.defining || (IsOfEffect(site) && knob.scope == Knob::Scope::kState)) return true;
    return !knob.incidental && tried_without_.contains(site) &&
           (knob.scope == Knob::Scope::kFrame || knob.may_be_effect);
  }

  bool IsWorthNaming(const Site& site) const {
    return result_.healing.contains(site) || IsImplied(site);
  }

  void AddStage(std::size_t at) {
    const Site presence{&PresenceKnob(), at};
    Stage stage{at, experiments_.readings().at(presence)};
    bool tested = effect_ != nullptr && effect_->fault == nullptr &&
                  (effect_->step == at || effect_->source == at);
    // A step that another can stand for only lays the values on which the fault shows.
    if (!tested && seen_.at(presence).failing.size() > 1) return;
    for (const auto& [site, condition] : seen_) {
      if (site.step != at || site.knob->scope == Knob::Scope::kFrame) continue;
      tested |= result_.healing.contains(site);
      if (site.knob == &OrderKnob()) {
        stage.in_order = condition.failing.size() == 1;
      } else if (site != presence && IsWorthNaming(site)) {
        stage.conditions.push_back(condition);
      }
    }
    // What could not be tested is still named if it does more than to lay or to show plain values.
    const bool by_fault = effect_ != nullptr && effect_->fault != nullptr;
    const bool is_special = std::ranges::any_of(stage.conditions, [&](const Condition& each) {
      return by_fault || !(each.knob->common || each.knob->defining);
    });
    if (tested || is_special) result_.trigger.stages.push_back(std::move(stage));
  }

  void AddCure(const Site& site, const Knob* knob, const StepEdit& edit) {
    Trigger& trigger = result_.trigger;
    const auto stage = std::ranges::find(trigger.stages, site.step, &Stage::step);
    if (site.knob->scope == Knob::Scope::kFrame) {
      trigger.cures.push_back({std::nullopt, knob, edit});
    } else if (stage != trigger.stages.end()) {
      trigger.cures.push_back({stage - trigger.stages.begin(), knob, edit});
    }
  }

  // Those that take an unusual thing out are the likeliest to work in another frame.
  void AddCures() {
    std::vector<Site> sites;
    for (const auto& [site, variation] : result_.healing) {
      if (site.knob != &OrderKnob() && !site.knob->exact) sites.push_back(site);
    }
    const auto rank = [&](const Site& site) {
      if (site.knob == &PresenceKnob()) return 2;
      return IsUsual(site) || site.knob->form == Knob::Form::kAmount ? 1 : 0;
    };
    std::ranges::stable_sort(sites, {}, rank);
    const std::vector<Cure>& cures = result_.trigger.cures;
    const bool is_local = effect_ != nullptr && effect_->cure;
    if (is_local &&
        (sites.empty() || rank(sites.front()) > 0 || (exact_ && effect_->knob != &PresenceKnob())))
      AddCure({effect_->knob, effect_->step}, effect_->knob, effect_->cure);
    for (const Site& site : sites) {
      if (cures.size() == kMostCures || (!cures.empty() && rank(site) > 0)) break;
      const Variation& variation = result_.healing.at(site);
      AddCure(site, variation.knob, variation.change->edit);
    }
  }

  const Experiments& experiments_;
  const Effect* effect_;
  bool exact_;
  std::set<Site> tried_without_;  // In a frame that did not fail, for whatever reason.
  std::set<Site> erratic_;
  std::map<Site, Condition> seen_;
  Inference result_;
};

}  // namespace

bool WouldShow(const Effect& effect, const Experiment& experiment, const DeviceProfile& profile) {
  const std::optional<Frame> faulty = effect.On(experiment.script);
  if (!faulty) return false;
  const Captures predicted = Predicted(*faulty, profile);
  return experiment.examiner ? experiment.examiner->Fails(predicted)
                             : Judge(experiment.frame, profile, predicted).Fails();
}

Inference Infer(const Experiments& experiments, const Effect* effect, bool exact) {
  return Inferrer(experiments, effect, exact).Run();
}

}  // namespace gnomon
