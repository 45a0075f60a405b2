// A large network. bindings/pinochle_ai/_training/tower.py defines it, and says what its outputs mean.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "networks/integer_layer.hpp"
#include "networks/large_features.hpp"
#include "networks/tensors.hpp"

namespace pinochle::large {

class Tower {
 public:
  static constexpr int kOutputs = 16;  // of each suit, and of the deal
  // A batch goes through in slices whose activations stay in the cache.
  static constexpr int kSlice = 32;

  // One slice on its way through. Reuse it, to keep its memory.
  class Work {
   public:
    float suit(int sample, int slot, int output) const {
      return suit_out_[(slot * count_ + sample) * kOutputs + output];
    }
    float deal(int sample, int output) const { return deal_out_[sample * kOutputs + output]; }

   private:
    friend class Tower;

    int count_ = 0;
    Quantiser quantiser_;
    Floats suits_, deal_, normed_, joined_, gathered_, shared_, hidden_, suit_out_, deal_out_;
  };

  Tower(const Tensors& tensors, const std::string& name, Inputs inputs, int width, int blocks);

  // At most `kSlice` rows of inputs.
  void forward(std::span<const std::uint8_t> rows, Work& work) const;
  // Any number of rows. The suits' outputs lie by slot, and then by row.
  void forward_all(std::span<const std::uint8_t> rows, std::span<float> suits, std::span<float> deal) const;

 private:
  struct Block {
    IntegerLayer gather, to_deal, to_suits, up, down;
  };

  void go_through(const Block& block, Work& work) const;

  Inputs inputs_;
  int width_;
  IntegerLayer trump_in_, plain_in_, deal_in_, suit_out_, deal_out_;
  std::vector<Block> blocks_;
};

}  // namespace pinochle::large
