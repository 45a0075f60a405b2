// A search tree in one pool, with each node's children side by side.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "pinochle/bits.hpp"
#include "pinochle/search/game.hpp"

namespace pinochle {

// An action, with its results from the point of view of the player who took it.
struct alignas(32) Node {
  // The mean of a node whose first rollout is still under way, which keeps others from following it.
  static constexpr float kUnknown = -1024;

  std::uint64_t keys = 0;         // one bit for each child; they lie in this order
  std::uint32_t first_child = 0;  //
  std::int32_t visits = 0;        // counted on the way down
  std::int32_t results = 0;       // counted on the way back
  std::int32_t availability = 1;  // visits to the parent in which this action was legal
  float mean = kUnknown;
  float uncertainty = 1;  // 1 / sqrt(visits), kept so that selection needs no root

  bool has(int key) const { return (keys >> key & 1) != 0; }
  std::uint32_t child(int key) const {
    return first_child + count_bits(keys & ((std::uint64_t{1} << key) - 1));
  }

  void visit() { uncertainty = 1 / std::sqrt(static_cast<float>(++visits)); }
  void record(float reward) {
    const float share = 1 / static_cast<float>(++results);
    mean = mean * (1 - share) + reward * share;
  }
};

static_assert(sizeof(Node) == 32);

// What some selection rules keep about a node besides.
struct Notes {
  float squares = 0;         // the mean of its squared rewards
  float credit = 0;          // a regret, or a sum of weighted gains
  std::uint32_t priors = 0;  // where the rule keeps its children's priors; zero for nowhere
  float amaf_mean = 0;       // RAVE's all-moves-as-first mean
  std::int32_t amaf_results = 0;
};

namespace detail {

// Memory that is not filled first. A large block gets huge pages where the system has them, as a search
// reads all over it.
void* take_pages(std::size_t bytes);

template <class T>
struct Pages {
  using value_type = T;

  Pages() = default;
  template <class Other>
  explicit Pages(const Pages<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(take_pages(count * sizeof(T))); }
  void deallocate(T* block, std::size_t /*count*/) { std::free(block); }
  void construct(T* /*place*/) {}
  bool operator==(const Pages&) const = default;
};

}  // namespace detail

class Tree {
 public:
  static constexpr std::uint32_t kRoot = 0;
  static constexpr std::size_t kDefaultBytes = std::size_t{256} << 20;

  explicit Tree(std::size_t most_bytes = kDefaultBytes, bool with_notes = false)
      : capacity_(std::clamp<std::size_t>(most_bytes / (sizeof(Node) + (with_notes ? sizeof(Notes) : 0)), 1,
                                          UINT32_MAX)),
        notes_(with_notes ? 1 : 0) {
    clear();
  }

  void clear() {
    pool_.resize(std::max<std::size_t>(pool_.size(), 1));
    pool_[kRoot] = Node();
    used_ = 1;
    notes_.assign(has_notes() ? 1 : 0, Notes());
    free_.fill(kRoot);
    size_ = 1;
  }

  // Makes this node the root, and forgets all that is not below it. Afterwards the indices run up to
  // `size()`.
  void keep_only(std::uint32_t root) {
    Pool pool = {pool_[root]};
    std::vector<Notes> notes;
    if (has_notes()) notes.push_back(notes_[root]);
    for (std::size_t next = 0; next < pool.size(); ++next) {
      const std::uint32_t first = std::exchange(pool[next].first_child, pool.size());
      for (int i = 0; i < count_bits(pool[next].keys); ++i) {
        pool.push_back(pool_[first + i]);
        if (has_notes()) notes.push_back(notes_[first + i]);
      }
      if (pool[next].keys == 0) pool[next].first_child = kRoot;
    }
    pool_ = std::move(pool);
    notes_ = std::move(notes);
    free_.fill(kRoot);
    used_ = pool_.size();
    size_ = std::ssize(pool_);
  }

  bool has_notes() const { return !notes_.empty(); }
  Notes& notes(std::uint32_t index) { return notes_[index]; }
  const Notes& notes(std::uint32_t index) const { return notes_[index]; }
  Node& operator[](std::uint32_t index) { return pool_[index]; }
  const Node& operator[](std::uint32_t index) const { return pool_[index]; }
  std::int64_t size() const { return size_; }
  std::size_t bytes() const { return used_ * sizeof(Node); }

  // Adds a child, unless the tree is full. Its siblings move, so their indices lapse.
  [[gnu::noinline]] bool add_child(std::uint32_t parent, int key) {
    const int siblings = count_bits(pool_[parent].keys);
    const std::uint32_t block = take_block(siblings + 1);
    if (block == kRoot) return false;
    Node& node = pool_[parent];
    const int place = static_cast<int>(node.child(key) - node.first_child);
    const Node* const from = &pool_[node.first_child];
    Node* const to = &pool_[block];
    for (int i = 0; i < siblings; ++i) to[i + (i >= place ? 1 : 0)] = from[i];
    to[place] = Node();
    if (has_notes()) [[unlikely]]
      move_notes(node.first_child, block, siblings, place);
    if (siblings > 0) {
      pool_[node.first_child].first_child = free_[siblings];
      free_[siblings] = node.first_child;
    }
    node.keys |= std::uint64_t{1} << key;
    node.first_child = block;
    ++size_;
    return true;
  }

 private:
  using Pool = std::vector<Node, detail::Pages<Node>>;

  void move_notes(std::uint32_t from, std::uint32_t to, int siblings, int place) {
    notes_.resize(used_);
    for (int i = 0; i < siblings; ++i) notes_[to + i + (i >= place ? 1 : 0)] = notes_[from + i];
    notes_[to + place] = Notes();
  }

  // Gives kRoot if there is no room.
  std::uint32_t take_block(int length) {
    if (const std::uint32_t block = free_[length]; block != kRoot) {
      free_[length] = pool_[block].first_child;
      return block;
    }
    if (used_ + length > pool_.size()) [[unlikely]] {
      if (used_ + length > capacity_) return kRoot;
      grow();
    }
    return static_cast<std::uint32_t>(std::exchange(used_, used_ + length));
  }

  [[gnu::noinline]] void grow() {
    pool_.resize(used_);
    pool_.reserve(std::min(capacity_, std::max<std::size_t>(4 * used_, 1024)));
    pool_.resize(std::min(capacity_, pool_.capacity()));
  }

  std::size_t capacity_;
  Pool pool_;
  std::size_t used_ = 0;
  std::vector<Notes> notes_;                            // by the same indices, or empty
  std::array<std::uint32_t, kMostActions + 1> free_{};  // by length: a list of abandoned blocks
  std::int64_t size_ = 0;
};

}  // namespace pinochle
