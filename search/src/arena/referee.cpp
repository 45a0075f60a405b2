#include "pinochle/search/referee.hpp"

#include <chrono>
#include <stdexcept>
#include <utility>

#include "agents/many_roots.hpp"
#include "arena/game_in_play.hpp"
#include "pinochle/notation.hpp"

namespace pinochle {

bool GameInPlay::has_ended() const {
  return game_.forfeit || game_.deals.size() == (whole_match_ ? match_.deals().size() : 1);
}

std::optional<int> GameInPlay::advance(const Poll& poll) { return advance(poll, {}); }

std::optional<int> GameInPlay::advance(const Poll& poll, std::array<bool, 2> patient) {
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point start = Clock::now(); !has_ended();) {
    if (deal().is_over()) {
      while (told_ < 2 && !seats_[told_].hears_endings) ++told_;
      if (told_ < 2) return told_;
      told_ = 0;
      game_.deals.push_back(deal());
      if (poll) poll();
      continue;
    }
    const int seat = deal().player();
    const std::optional<Agent>& agent = seats_[seat].agent;
    if (!agent || (patient[seat] && ManyRoots::searches(*agent, view(seat)))) return seat;
    Work& counted = thread_work();
    counted = {};
    try {
      answer(seat, agent->cheats() ? agent->cheat(deal(), poll) : agent->act(view(seat), poll));
    } catch (const Resignation& resignation) {
      resign(seat, resignation.what());
    }
    work_[seat].add(counted);
    const Clock::time_point end = Clock::now();
    game_.seconds[seat] += std::chrono::duration<double>(end - std::exchange(start, end)).count();
  }
  return {};
}

std::vector<std::optional<int>> GameInPlay::advance_all(std::span<GameInPlay> games_in_play,
                                                        std::span<const int> first_seats, const Poll& poll) {
  std::vector<std::optional<int>> wanted(games_in_play.size());
  if (games_in_play.empty()) return wanted;
  std::array<bool, 2> patient{};  // by side
  for (const int side : {0, 1}) {
    const std::optional<Agent>& agent = games_in_play[0].seats_[side ^ first_seats[0]].agent;
    patient[side] = agent && ManyRoots::suits(*agent);
  }
  std::array<std::vector<GameInPlay*>, 2> waiting;  // by side
  const auto advance_one = [&](GameInPlay& in_play) {
    const auto game = static_cast<std::size_t>(&in_play - games_in_play.data());
    const int first = first_seats[game];
    const std::optional<int> seat = wanted[game] =
        in_play.advance(poll, {patient[first], patient[first ^ 1]});
    if (seat && in_play.seats_[*seat].agent) waiting[*seat ^ first].push_back(&in_play);
  };
  for (GameInPlay& in_play : games_in_play) advance_one(in_play);
  // The longer queue goes first, so that the other has time to fill.
  while (!waiting[0].empty() || !waiting[1].empty()) {
    const std::vector<GameInPlay*> queue = std::exchange(waiting[waiting[1].size() > waiting[0].size()], {});
    search_roots(queue, poll);
    for (GameInPlay* in_play : queue) advance_one(*in_play);
  }
  return wanted;
}

// Each is charged an equal share of the time.
void GameInPlay::search_roots(std::span<GameInPlay* const> games_in_play, const Poll& poll) {
  std::vector<View> views;
  std::vector<std::uint64_t> seeds;
  const Agent* agent = nullptr;
  for (const GameInPlay* in_play : games_in_play) {
    const int seat = in_play->deal().player();
    const std::optional<Agent>& seated = in_play->seats_[seat].agent;
    if (!seated) throw std::logic_error("only a built-in agent searches many roots at once");
    agent = &*seated;
    views.push_back(in_play->view(seat));
    seeds.push_back(agent->seed());
  }
  Work& all = thread_work();
  all = {};
  const std::vector<Action> actions = ManyRoots::act(*agent, views, seeds, poll);
  const auto count = std::ssize(games_in_play);
  const Work share = {1, all.iterations / count, all.seconds / static_cast<double>(count),
                      all.processor_seconds / static_cast<double>(count)};
  for (std::size_t i = 0; i < games_in_play.size(); ++i) {
    const int seat = games_in_play[i]->deal().player();
    games_in_play[i]->work_[seat].add(share);
    games_in_play[i]->game_.seconds[seat] += share.seconds;
    games_in_play[i]->answer(seat, actions[i]);
  }
}

void GameInPlay::answer(int seat, Action action) {
  if (has_ended()) return;
  if (deal().is_over()) {
    ++told_;
  } else if (id_of(action) < kActions && (deal().legal() & bit_of(action)) != 0) {
    match_.apply(action);
    ++game_.actions[seat];
  } else {
    const std::string text = id_of(action) < kActions ? to_text(action) : std::to_string(id_of(action));
    resign(seat, "played the illegal action " + text + " (legal: " + actions_to_text(deal().legal()) + ")");
  }
}

void GameInPlay::resign(int seat, std::string reason) {
  if (!has_ended()) game_.forfeit = {seat, std::move(reason), deal()};
}

PlayedGame play_game(Match match, const std::array<Agent, 2>& agents, bool whole_match, const Poll& poll) {
  GameInPlay in_play(std::move(match), {GameInPlay::Seat{agents[0]}, GameInPlay::Seat{agents[1]}},
                     whole_match);
  in_play.advance(poll);
  return std::move(in_play.game());
}

}  // namespace pinochle
