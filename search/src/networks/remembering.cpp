#include "networks/remembering.hpp"

#include <vector>

namespace pinochle {
namespace {

// Of all that the networks see. Two questions of one search share it about once in 10^11 searches.
std::uint64_t hash_of_cards(const Hand& first, const Hand& second, Cards gone, Card upcard,
                            const Table& table) {
  std::uint64_t hash = table.trick | static_cast<int>(table.phase) << 5 | table.player << 7 |
                       table.led.id() << 8 | static_cast<int>(table.trump) << 13;
  const auto mix = [&hash](std::uint64_t word) { hash = Rng(hash).next() ^ word; };
  mix(first.held.bits());
  mix(second.held.bits());
  if (!table.in_playoff()) {
    // A sum, so that its terms need not wait for each other.
    std::uint64_t melds = upcard.id();
    for (std::uint64_t place = 0; const Hand* hand : {&first, &second}) {
      for (const Cards plane :
           {hand->face_up, hand->served[0], hand->served[1], hand->served[2], hand->served[3]})
        melds += Rng(plane.bits() | ++place << kFaces).next();
    }
    mix(melds);
    mix(gone.bits());
  }
  return Rng(hash).next();
}

std::uint64_t hash_of_cards(const Moment& moment) {
  const Position& position = moment.position;
  return hash_of_cards(position.own, position.other, position.gone, position.upcard, position.table);
}

std::uint64_t hash_of_cards(const TracedState& world) {
  const State& state = world.state;
  return hash_of_cards(state.hands[0], state.hands[1], world.gone, state.stock.upcard(), state.table);
}

template <class Question, class Answer>
class Memo {
 public:
  // `ask(questions, answers)` gets each new question once.
  template <class Ask>
  void answer(std::span<const Question> questions, std::span<Answer> answers, Ask ask) {
    if (hashes_.size() > kMostKept) hashes_.clear();
    const std::size_t known = hashes_.size();
    new_.clear();
    found_.clear();
    for (const Question& question : questions) {
      const std::uint64_t hash = hash_of_cards(question);
      std::uint32_t& place = places_[hash % kSlots];
      if (place >= hashes_.size() || hashes_[place] != hash) {
        place = static_cast<std::uint32_t>(hashes_.size());
        hashes_.push_back(hash);
        new_.push_back(question);
      }
      found_.push_back(place);
    }
    if (answers_.size() < hashes_.size()) answers_.resize(hashes_.size());
    if (!new_.empty()) ask(new_, std::span(answers_).subspan(known, new_.size()));
    for (std::size_t i = 0; i < questions.size(); ++i) answers[i] = answers_[found_[i]];
  }

 private:
  static constexpr std::size_t kSlots = 1 << 14;
  static constexpr std::size_t kMostKept = kSlots / 2;

  std::vector<std::uint32_t> places_ = std::vector<std::uint32_t>(kSlots);  // by hash, in the next two
  std::vector<std::uint64_t> hashes_;
  std::vector<Answer> answers_;
  std::vector<Question> new_;
  std::vector<std::uint32_t> found_;
};

class Remembering final : public Evaluator {
 public:
  explicit Remembering(std::shared_ptr<Evaluator> evaluator) : evaluator_(std::move(evaluator)) {}

  void policy(std::span<const Moment> moments, std::span<Logits> logits) override {
    policies_.answer(moments, logits,
                     [this](const auto& some, auto found) { evaluator_->policy(some, found); });
  }
  void value(std::span<const TracedState> worlds, std::span<float> margins) override {
    values_.answer(worlds, margins, [this](const auto& some, auto found) { evaluator_->value(some, found); });
  }
  void belief(const Moment& moment, std::span<const Cards> guesses, std::span<float> log_odds) override {
    evaluator_->belief(moment, guesses, log_odds);
  }

 private:
  std::shared_ptr<Evaluator> evaluator_;
  Memo<Moment, Logits> policies_;
  Memo<TracedState, float> values_;
};

}  // namespace

std::shared_ptr<Evaluator> remembering(std::shared_ptr<Evaluator> evaluator) {
  return std::make_shared<Remembering>(std::move(evaluator));
}

}  // namespace pinochle
