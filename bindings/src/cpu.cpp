// Says which instruction sets this processor runs, before any engine is loaded.
#include <Python.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace {

#ifdef __x86_64__
// Not every compiler's __builtin_cpu_supports knows these. Without LZCNT, its code runs and counts wrongly.
bool has_rest_of_v3() {
  const auto has = [](unsigned leaf, unsigned wanted) {
    unsigned unused = 0;
    unsigned found = 0;
    return __get_cpuid(leaf, &unused, &unused, &found, &unused) != 0 && (found & wanted) == wanted;
  };
  return has(1, bit_MOVBE | bit_F16C | bit_POPCNT) && has(0x80000001, bit_LZCNT);
}
#endif

long highest_level() {
#ifdef __x86_64__
  const bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                  __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") && has_rest_of_v3();
  const bool v4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
  if (v3) return v4 ? 2 : 1;
#endif
  return 0;
}

// AMD's processors before Zen 3 take hundreds of cycles over the `pdep` that the higher levels use.
long has_slow_pdep() {
#ifdef __x86_64__
  return __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h") ? 1 : 0;
#else
  return 0;
#endif
}

PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "cpu", nullptr, 0, nullptr, nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit_cpu() {  // NOLINT(readability-identifier-naming)
  PyObject* module = PyModule_Create(&definition);
  if (module != nullptr && (PyModule_AddIntConstant(module, "HIGHEST_LEVEL", highest_level()) < 0 ||
                            PyModule_AddIntConstant(module, "SLOW_PDEP", has_slow_pdep()) < 0)) {
    Py_CLEAR(module);
  }
  return module;
}
