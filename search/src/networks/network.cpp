#include "networks/network.hpp"

#include <Eigen/Core>
#include <cmath>
#include <type_traits>
#include <utility>

#include "networks/sparse_product.hpp"

namespace pinochle {
namespace {

constexpr int kUnits = Shape::kSuitUnits;
// This many sums stay in registers while the rows go by.
constexpr int kStrip = EIGEN_MAX_STATIC_ALIGN_BYTES >= 32 ? 64 : 32;
using Strip = Eigen::Array<float, kStrip, 1>;
using sparse::Columns;
using EveryFourth = Eigen::Map<Eigen::MatrixXf, 0, Eigen::OuterStride<>>;

// The parameters as matrices, in the order of the file.
template <class Float>
struct Layers {
  using Matrix =
      Eigen::Map<std::conditional_t<std::is_const_v<Float>, const Eigen::MatrixXf, Eigen::MatrixXf>>;

  Layers(const Shape& shape, Float* data)
      : next(data),
        rows(take(kUnits, shape.inputs)),
        deal(take(shape.deal_units, 2 * kUnits)),
        deal_bias(take(shape.deal_units, 1)),
        from_suit(take(shape.head_units, shape.heads > 1 ? kUnits : 0)),
        from_deal(take(shape.head_units, shape.deal_units)),
        head_bias(take(shape.head_units, 1)),
        out(take(shape.outputs, shape.head_units)),
        out_bias(take(shape.outputs, 1)) {}

  Matrix take(int height, int width) {
    return Matrix(std::exchange(next, next + height * width), height, width);
  }

  Float* next;
  Matrix rows, deal, deal_bias, from_suit, from_deal, head_bias, out, out_bias;
};

Columns columns(Floats& store, int height, int width) {
  const auto size = static_cast<std::size_t>(height) * width;
  if (store.size() < size) store.resize(size);
  return {store.data(), height, width};
}

// The columns of one head, or of one suit.
EveryFourth every(int period, int first, Columns& matrix) {
  return {matrix.col(first).data(), matrix.rows(), matrix.cols() / period,
          Eigen::OuterStride<>(period * matrix.rows())};
}

void embed(const Features& features, const float* rows, float* suits, float* pooled) {
  for (int at = 0; at < kUnits; at += kStrip) {
    Strip shared = Strip::Zero();
    for (const int input : features.shared) shared += Strip::Map(rows + input * kUnits + at);
    for (int slot = 0; slot < kSuits; ++slot) {
      Strip sum = shared;
      for (const int input : features.suits[slot]) sum += Strip::Map(rows + input * kUnits + at);
      Strip::Map(suits + slot * kUnits + at) = sum.max(0.0F);
    }
    const auto suit = [&](int slot) { return Strip::Map(suits + slot * kUnits + at); };
    Strip::Map(pooled + at) = suit(0);
    Strip::Map(pooled + kUnits + at) = suit(1) + suit(2) + suit(3);
  }
}

void scatter(const Features& features, const float* by_suits, float* rows) {
  for (int at = 0; at < kUnits; at += kStrip) {
    const auto suit = [&](int slot) { return Strip::Map(by_suits + slot * kUnits + at); };
    for (int slot = 0; slot < kSuits; ++slot) {
      const Strip slope = suit(slot);
      for (const int input : features.suits[slot]) Strip::Map(rows + input * kUnits + at) += slope;
    }
    const Strip all = suit(0) + suit(1) + suit(2) + suit(3);
    for (const int input : features.shared) Strip::Map(rows + input * kUnits + at) += all;
  }
}

void pass_through_relu(Columns& slopes, const Columns& activations) {
  float* slope = slopes.data();
  const float* activation = activations.data();
  for (Eigen::Index i = 0, size = slopes.size(); i < size; ++i) slope[i] = activation[i] > 0 ? slope[i] : 0;
}

// rowwise().sum() walks a column-major matrix across its columns, which is slow.
void add_columns(Columns& sum, const Columns& matrix) {
  for (int i = 0; i < matrix.cols(); ++i) sum.col(0) += matrix.col(i);
}

}  // namespace

std::size_t Shape::parameters() const {
  const int into_head = (heads > 1 ? kUnits : 0) + deal_units + 1;
  return kUnits * inputs + deal_units * (2 * kUnits + 1) + head_units * into_head +
         outputs * (head_units + 1);
}

void Network::randomise(Rng& rng) {
  Layers<float> layers(shape_, parameters_.data());
  const auto fill = [&rng](Columns& matrix, float deviation) {
    for (float& weight : matrix.reshaped()) weight = (2 * rng.fraction() - 1) * std::sqrt(3.0F) * deviation;
  };
  fill(layers.rows, 0.06F);
  for (Columns* layer : {&layers.deal, &layers.from_suit, &layers.from_deal}) {
    fill(*layer, 1 / std::sqrt(static_cast<float>(layer->cols() + 1)));
  }
  fill(layers.out, 0.05F);
}

void Network::forward(Minibatch& batch) const {
  const int samples = batch.size();
  if (samples == 0) return;
  const Layers<const float> layers(shape_, parameters_.data());
  Columns suits = columns(batch.suits_, kUnits, kSuits * samples);
  Columns pooled = columns(batch.pooled_, 2 * kUnits, samples);
  for (int i = 0; i < samples; ++i)
    embed(batch.features_[i], layers.rows.data(), suits.col(kSuits * i).data(), pooled.col(i).data());

  Columns deal = columns(batch.deal_, shape_.deal_units, samples);
  sparse::multiply(deal, layers.deal, pooled);
  deal = (deal.colwise() + layers.deal_bias.col(0)).cwiseMax(0.0F);

  Columns shared = columns(batch.shared_, shape_.head_units, samples);
  Columns heads = columns(batch.heads_, shape_.head_units, shape_.heads * samples);
  sparse::multiply(shared, layers.from_deal, deal);
  shared.colwise() += layers.head_bias.col(0);
  if (shape_.heads > 1) {
    sparse::multiply(heads, layers.from_suit, suits);
    for (int i = 0; i < heads.cols(); ++i)
      heads.col(i) = (heads.col(i) + shared.col(i / kSuits)).cwiseMax(0.0F);
  } else {
    heads = shared.cwiseMax(0.0F);
  }

  Columns out = columns(batch.out_, shape_.outputs, shape_.heads * samples);
  sparse::multiply(out, layers.out, heads);
  out.colwise() += layers.out_bias.col(0);
  batch.width_ = static_cast<std::size_t>(shape_.outputs) * shape_.heads;
}

void Network::backward(Minibatch& batch, Network& gradient) const {
  const int samples = batch.size();
  if (samples == 0) return;
  const Layers<const float> layers(shape_, parameters_.data());
  Layers<float> by(shape_, gradient.parameters_.data());
  const Columns by_out = columns(batch.out_, shape_.outputs, shape_.heads * samples);
  const Columns heads = columns(batch.heads_, shape_.head_units, shape_.heads * samples);
  const Columns deal = columns(batch.deal_, shape_.deal_units, samples);
  const Columns suits = columns(batch.suits_, kUnits, kSuits * samples);
  by.out.noalias() += by_out * heads.transpose();
  add_columns(by.out_bias, by_out);

  Columns by_heads = columns(batch.by_heads_, shape_.head_units, shape_.heads * samples);
  by_heads.noalias() = layers.out.transpose() * by_out;
  pass_through_relu(by_heads, heads);
  Columns by_shared = columns(batch.shared_, shape_.head_units, samples);
  by_shared.setZero();
  for (int head = 0; head < shape_.heads; ++head) by_shared += every(shape_.heads, head, by_heads);
  by.from_deal.noalias() += by_shared * deal.transpose();
  add_columns(by.head_bias, by_shared);

  Columns by_deal = columns(batch.by_deal_, shape_.deal_units, samples);
  by_deal.noalias() = layers.from_deal.transpose() * by_shared;
  pass_through_relu(by_deal, deal);
  by.deal.noalias() += by_deal * columns(batch.pooled_, 2 * kUnits, samples).transpose();
  add_columns(by.deal_bias, by_deal);

  Columns by_pooled = columns(batch.by_pooled_, 2 * kUnits, samples);
  Columns by_suits = columns(batch.by_suits_, kUnits, kSuits * samples);
  by_pooled.noalias() = layers.deal.transpose() * by_deal;
  for (int slot = 0; slot < kSuits; ++slot)
    every(kSuits, slot, by_suits) = by_pooled.middleRows(slot == 0 ? 0 : kUnits, kUnits);
  if (shape_.heads > 1) {
    by.from_suit.noalias() += by_heads * suits.transpose();
    by_suits.noalias() += layers.from_suit.transpose() * by_heads;
  }
  pass_through_relu(by_suits, suits);
  for (int i = 0; i < samples; ++i)
    scatter(batch.features_[i], by_suits.col(kSuits * i).data(), by.rows.data());
}

}  // namespace pinochle
