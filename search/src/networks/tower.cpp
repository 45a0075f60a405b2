#include "networks/tower.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace pinochle::large {
namespace {

// Divides by the root of the mean square. The order of the sum is fixed, whatever the width of a vector.
void norm(const float* __restrict in, int width, float* __restrict out) {
  using Four [[gnu::vector_size(16)]] = float;
  constexpr float kEpsilon = 1e-5F;
  std::array<Four, 4> sums{};
  for (int at = 0; at < width; at += 16) {
    for (int part = 0; part < 4; ++part) {
      Four values;
      std::memcpy(&values, in + at + 4 * part, sizeof values);
      sums[part] += values * values;
    }
  }
  const Four sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  const float factor =
      1 / std::sqrt(((sum[0] + sum[1]) + (sum[2] + sum[3])) / static_cast<float>(width) + kEpsilon);
  for (int i = 0; i < width; ++i) out[i] = in[i] * factor;
}

float* room(Floats& store, int size) {
  if (std::ssize(store) < size) store.resize(size);
  return store.data();
}

}  // namespace

Tower::Tower(const Tensors& tensors, const std::string& name, Inputs inputs, int width, int blocks)
    : inputs_(inputs), width_(width) {
  const auto layer = [&](const std::string& own, std::size_t from, std::size_t to) {
    return IntegerLayer(tensors.floats(name + "." + own + ".weight", {to, from}),
                        tensors.floats(name + "." + own + ".bias", {to}));
  };
  trump_in_ = layer("trump_in", inputs.suit, width);
  plain_in_ = layer("plain_in", inputs.suit, width);
  deal_in_ = layer("deal_in", inputs.deal, 2 * width);
  for (int block = 0; block < blocks; ++block) {
    const std::string at = "blocks." + std::to_string(block) + ".";
    blocks_.push_back({layer(at + "gather", 4 * width, 4 * width),
                       layer(at + "to_deal", 4 * width, 2 * width),
                       layer(at + "to_suits", 4 * width, 2 * width), layer(at + "up", width, 2 * width),
                       layer(at + "down", 2 * width, width)});
  }
  suit_out_ = layer("suit_out", width, kOutputs);
  deal_out_ = layer("deal_out", 2 * width, kOutputs);
}

// The suits' rows lie by slot, and then by sample.
void Tower::forward(std::span<const std::uint8_t> rows, Work& work) const {
  static constexpr auto kInputScales = [] {
    std::array<float, kSlice> scales{};
    scales.fill(1.0F / kOne);
    return scales;
  }();
  const int count = work.count_ = static_cast<int>(rows.size() / inputs_.size());
  const auto inputs_from = [&](int first) {
    return ByteRows{&rows[first], static_cast<std::size_t>(inputs_.size()), kInputScales.data(), 0, count};
  };
  float* suits = room(work.suits_, kSuits * count * width_);
  float* deal = room(work.deal_, count * 2 * width_);
  float* normed = room(work.normed_, kSuits * count * width_);
  for (int slot = 0; slot < kSuits; ++slot)
    (slot == 0 ? trump_in_ : plain_in_)
        .apply(inputs_from(slot * inputs_.suit), suits + slot * count * width_, false);
  deal_in_.apply(inputs_from(kSuits * inputs_.suit), deal, false);
  for (const Block& block : blocks_) go_through(block, work);
  for (int row = 0; row < kSuits * count; ++row) norm(suits + row * width_, width_, normed + row * width_);
  suit_out_.apply(work.quantiser_(normed, kSuits * count, width_, true),
                  room(work.suit_out_, kSuits * count * kOutputs), false);
  for (int row = 0; row < count; ++row) norm(deal + row * 2 * width_, 2 * width_, normed + row * 2 * width_);
  deal_out_.apply(work.quantiser_(normed, count, 2 * width_, true), room(work.deal_out_, count * kOutputs),
                  false);
}

void Tower::forward_all(std::span<const std::uint8_t> rows, std::span<float> suits,
                        std::span<float> deal) const {
  thread_local Work work;
  const std::size_t all = rows.size() / inputs_.size();
  for (std::size_t first = 0; first < all; first += kSlice) {
    const std::size_t count = std::min<std::size_t>(kSlice, all - first);
    forward(rows.subspan(first * inputs_.size(), count * inputs_.size()), work);
    for (int slot = 0; slot < kSuits; ++slot)
      std::copy_n(&work.suit_out_[slot * count * kOutputs], count * kOutputs,
                  &suits[(slot * all + first) * kOutputs]);
    std::copy_n(work.deal_out_.data(), count * kOutputs, &deal[first * kOutputs]);
  }
}

void Tower::go_through(const Block& block, Work& work) const {
  const int count = work.count_;
  const int width = width_;
  const int plane = count * width;  // of one slot
  float* suits = work.suits_.data();
  float* deal = work.deal_.data();
  float* __restrict normed = work.normed_.data();
  float* __restrict joined = room(work.joined_, 4 * plane);
  for (int row = 0; row < kSuits * count; ++row) norm(suits + row * width, width, normed + row * width);
  for (int row = 0; row < count; ++row) {
    float* own = joined + row * 4 * width;
    const float* trump = normed + row * width;
    norm(deal + row * 2 * width, 2 * width, own);
    for (int i = 0; i < width; ++i) own[2 * width + i] = trump[i];
    for (int i = 0; i < width; ++i)
      own[3 * width + i] = (trump[plane + i] + trump[2 * plane + i] + trump[3 * plane + i]) / 2;
  }
  float* __restrict gathered = room(work.gathered_, 4 * plane);
  block.gather.apply(work.quantiser_(joined, count, 4 * width, true), gathered, false);
  for (int i = 0; i < 4 * plane; ++i) gathered[i] = std::max(gathered[i], 0.0F);
  float* __restrict shared = room(work.shared_, 2 * plane);
  const ByteRows from_deal = work.quantiser_(gathered, count, 4 * width, false);
  block.to_deal.apply(from_deal, deal, true);
  block.to_suits.apply(from_deal, shared, false);

  float* __restrict hidden = room(work.hidden_, kSuits * 2 * plane);
  block.up.apply(work.quantiser_(normed, kSuits * count, width, true), hidden, false);
  for (int slot = 0; slot < kSuits; ++slot) {
    float* own = hidden + slot * 2 * plane;
    for (int i = 0; i < 2 * plane; ++i) own[i] = std::max(own[i] + shared[i], 0.0F);
  }
  block.down.apply(work.quantiser_(hidden, kSuits * count, 2 * width, false), suits, true);
}

}  // namespace pinochle::large
