// A small network that treats the three plain suits alike.
//
//   suit[s] = relu(the rows of the inputs that are on for suit s, and of the shared ones)
//   deal    = relu(W [suit[trump], sum of the plain suits])
//   head[s] = relu(A suit[s] + B deal)      out[s] = O head[s]      for a policy
//   head    = relu(B deal)                  out    = O head         for a value
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <vector>

#include "networks/features.hpp"
#include "pinochle/random.hpp"

namespace pinochle {

// Rows that start on a cache line load faster, and give the same sums wherever they lie.
template <class T>
struct LineAligned {
  using value_type = T;
  LineAligned() = default;
  template <class U>
  explicit LineAligned(const LineAligned<U>& /*other*/) {}
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{64}));
  }
  void deallocate(T* items, std::size_t /*count*/) { ::operator delete(items, std::align_val_t{64}); }
  bool operator==(const LineAligned&) const = default;
};
using Floats = std::vector<float, LineAligned<float>>;

struct Shape {
  static constexpr int kSuitUnits = 128;

  int inputs = 0;
  int deal_units = 0;
  int head_units = 0;
  int outputs = 0;
  int heads = 1;  // 4 for one a suit

  std::size_t parameters() const;
  bool operator==(const Shape&) const = default;
};

// One batch on its way through a network. Reuse it, to keep its memory.
class Minibatch {
 public:
  void clear() { size_ = 0; }
  Features& add() {
    if (size_ == features_.size()) features_.emplace_back();
    return features_[size_++];
  }
  int size() const { return static_cast<int>(size_); }
  // All the heads of one sample, one after another.
  std::span<float> outputs(int sample) { return {out_.data() + sample * width_, width_}; }

 private:
  friend class Network;

  std::vector<Features> features_;
  std::size_t size_ = 0;
  std::size_t width_ = 0;
  Floats suits_, pooled_, deal_, shared_, heads_, out_;
  Floats by_suits_, by_pooled_, by_deal_, by_heads_;  // gradients
};

class Network {
 public:
  // All zeros.
  explicit Network(const Shape& shape) : shape_(shape), parameters_(shape.parameters()) {}
  void randomise(Rng& rng);

  const Shape& shape() const { return shape_; }
  std::span<float> parameters() { return parameters_; }
  std::span<const float> parameters() const { return parameters_; }

  void forward(Minibatch& batch) const;
  // Call it once the outputs have been overwritten by the loss's derivatives. Adds to `gradient`.
  void backward(Minibatch& batch, Network& gradient) const;

 private:
  Shape shape_;
  Floats parameters_;
};

}  // namespace pinochle
