// NumPy arrays for the engine to fill or read.
#pragma once

#include <pybind11/numpy.h>

#include <span>

#include "binding.hpp"

namespace pinochle::python {

template <class T>
using InputArray = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<T> span_of(py::array_t<T>& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::span<const T> span_of(const InputArray<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T, class... Sizes>
py::array_t<T> array_of(Sizes... sizes) {
  return py::array_t<T>(std::vector<py::ssize_t>{static_cast<py::ssize_t>(sizes)...});
}

}  // namespace pinochle::python
