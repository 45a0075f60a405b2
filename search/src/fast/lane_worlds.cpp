#include "fast/lane_worlds.hpp"

#include <optional>
#include <vector>

#include "fast/lane_learning.hpp"
#include "fast/lane_policies.hpp"
#include "fast/lane_trees.hpp"

namespace pinochle {
namespace {

using simd::kNativeLanes;
using simd::LearntRankings;

template <class Group>
class WorldsIn final : public LaneWorlds {
 public:
  WorldsIn(const Plan& plan, const Group& empty, std::unique_ptr<LearntRankings> learnt)
      : rollouts_(plan.rollouts),
        options_(plan.tree),
        gone_(plan.position.gone),
        sampler_(plan.position),
        known_(empty.lanes),
        learnt_(std::move(learnt)),
        by_thread_(rollouts_.size(), {std::vector(kGroups, empty), {}}) {
    for (int lane = 0; lane < kNativeLanes; ++lane) known_.load(lane, sampler_.known(), gone_);
    if (plan.pairs_draws) known_.pair_draws();
    if (learnt_) results_.assign(rollouts_.size(), learnt_->no_results());
  }

  void deal_uniformly(int count, Rng& rng) override {
    make_room(count);
    const std::uint64_t luck = rng.next();
    for (std::size_t i = 0; i < dealt_.size(); ++i)
      dealt_[i].deal(sampler_, simd::lane_seeds<simd::NativeWord>(luck, i * kNativeLanes));
  }

  void take(std::span<const State> worlds) override {
    const int count = static_cast<int>(worlds.size());
    make_room(count);
    // Lanes that are left over repeat the last world.
    for (int world = 0; world < std::ssize(dealt_) * kNativeLanes; ++world)
      dealt_[world / kNativeLanes].load(world % kNativeLanes, worlds[std::min(world, count - 1)], gone_);
  }

  void play(int action, int first, std::span<Outcome> outcomes, std::uint64_t luck, int thread) override {
    // A node takes about twice its size, with the gaps that its moves leave.
    constexpr std::size_t kBytesPerNode = 2 * sizeof(Node);
    auto& [all_groups, descents] = by_thread_[thread];
    const std::size_t count = (outcomes.size() + kNativeLanes - 1) / kNativeLanes;
    const std::span groups = std::span(all_groups).first(count);
    const auto part = [&](std::size_t i) {
      return outcomes.subspan(i * kNativeLanes,
                              std::min<std::size_t>(kNativeLanes, outcomes.size() - i * kNativeLanes));
    };
    simd::ActionTree& below = trees_[action];
    const bool may_grow = below.tree.size() * kBytesPerNode < options_.most_bytes;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t world = first + i * kNativeLanes;
      groups[i].lanes = dealt_[world / kNativeLanes];
      groups[i].policy.restart(simd::lane_seeds<simd::NativeWord>(luck, world));
      groups[i].descents = &descents[i];
      descents[i].start(below, options_, may_grow, action, static_cast<int>(part(i).size()), luck + world);
    }
    simd::play_out(groups, simd::end_of(rollouts_[thread]));
    for (std::size_t i = 0; i < count; ++i) {
      groups[i].report(rollouts_[thread], part(i));
      if (options_.depth > 1) descents[i].back_up(part(i));
      if constexpr (std::same_as<decltype(Group::policy), simd::LearningPolicy>)
        groups[i].policy.record(part(i), results_[thread]);
    }
  }

  std::pair<std::int64_t, int> size_below(int action) const override {
    return {trees_[action].tree.size() - 1, trees_[action].depth};
  }

 private:
  static constexpr std::size_t kGroups = kTogether / kNativeLanes;

  struct Own {
    std::vector<Group> groups;
    std::array<simd::ActionDescents, kGroups> descents;
  };

  void make_room(int worlds) {
    if (learnt_ && !dealt_.empty()) learnt_->learn(results_);
    dealt_.assign((worlds + kNativeLanes - 1) / kNativeLanes, known_);
  }

  std::span<const Rollouts> rollouts_;
  TreeOptions<> options_;
  Cards gone_;
  Sampler sampler_;
  decltype(Group::lanes) known_;
  std::vector<decltype(Group::lanes)> dealt_;
  std::unique_ptr<LearntRankings> learnt_;
  std::vector<LearntRankings::Results> results_;  // by thread
  std::vector<Own> by_thread_;
  std::array<simd::ActionTree, kActions> trees_;
};

}  // namespace

std::unique_ptr<LaneWorlds> LaneWorlds::make(const Plan& plan) {
  const Rollouts& rollouts = plan.rollouts.front();
  std::unique_ptr<LearntRankings> learnt;
  const auto worlds_in = [&]<class Group>(const Group& empty) -> std::unique_ptr<LaneWorlds> {
    return std::make_unique<WorldsIn<Group>>(plan, empty, std::move(learnt));
  };
  if (!rollouts.options().learns()) return simd::with_group_for(rollouts, worlds_in);
  learnt = std::make_unique<LearntRankings>(rollouts.options().policy);
  const simd::LearningPolicy policy(*learnt, rollouts.options().epsilon);
  const Rules& rules = rollouts.game().rules();
  return simd::margins_will_do(rollouts) ? worlds_in(simd::Group{simd::QuickLanes(rules), policy})
                                         : worlds_in(simd::Group{simd::FullLanes(rules), policy});
}

}  // namespace pinochle
