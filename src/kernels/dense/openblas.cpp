#include "kernels/dense/openblas.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "nodekin/error.hpp"

namespace nodekin::dense {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): OpenBLAS takes these settings only from the environment.

// Sets an environment variable while it lives, unless `value` is null.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    if (value != nullptr) setenv(name, value, 1);
  }
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

// OpenBLAS picks its kernels by the processor's model, and takes slow ones for a model that is
// newer than itself. So they are picked by instruction set here, unless the user has chosen.
const char* kernel_name() {
  if (std::getenv("OPENBLAS_CORETYPE") != nullptr) return nullptr;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) return "SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "Haswell";
#endif
  return nullptr;
}

// With RTLD_DEEPBIND, LAPACK calls this library's BLAS even if the process has another, and loading
// takes half as long. A sanitizer's runtime refuses that flag.
int binding_flag() {
#ifdef RTLD_DEEPBIND
  if (dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") == nullptr) return RTLD_DEEPBIND;
#endif
  return 0;
}

void* open_library() {
  const ScopedVariable threads("OPENBLAS_NUM_THREADS", "1");
  const ScopedVariable kernels("OPENBLAS_CORETYPE", kernel_name());
  if (void* handle = dlopen(NODEKIN_OPENBLAS, RTLD_LAZY | RTLD_LOCAL | binding_flag()))
    return handle;
  throw Error(fmt::format(
      "this measure needs OpenBLAS: {}; install libopenblas0-pthread, or libopenblas under conda",
      dlerror()));
}

// NOLINTEND(concurrency-mt-unsafe)

// OpenBLAS maps a buffer for each call in progress, and tries for ever if it cannot.
bool has_room_for_buffer() {
  constexpr std::size_t bytes = std::size_t{129} << 20U;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory != MAP_FAILED && munmap(memory, bytes) == 0;
}

class Library {
  void* handle_ = open_library();

 public:
  const Routines routines{{find("dgemm_")},  {find("dtrsm_")},  {find("dtrmm_")},
                          {find("dpotrf_")}, {find("dlauum_")}, {find("dtrtri_")},
                          {find("dsytrd_")}, {find("dstedc_")}, {find("dlarft_")},
                          {find("dlarfb_")}};

  Library() {
    // The serial build has no lock on its buffers, so two of our threads would spoil each other's.
    if (reinterpret_cast<int (*)()>(find("openblas_get_parallel"))() == 0) {
      throw Error("this build of OpenBLAS is not thread-safe; install libopenblas0-pthread");
    }
    enter();
    const bool right = multiplies_correctly();
    leave();
    if (!right) {
      throw Error(
          "OpenBLAS multiplies wrongly on this processor; update it, or choose other kernels, as "
          "with OPENBLAS_CORETYPE=Nehalem in the environment");
    }
  }

  void enter() {
    std::unique_lock lock(mutex_);
    if (calls_ == buffers_ && buffers_ < most_buffers && has_room_for_buffer()) ++buffers_;
    if (buffers_ == 0) throw std::bad_alloc();
    call_ended_.wait(lock, [&] { return calls_ < buffers_; });
    if (calls_++ == 0) threads_before_ = get_threads_();
    // Each call sets it, since the OpenMP build keeps a count for each thread.
    set_threads_(1);
  }

  void leave() {
    const std::lock_guard lock(mutex_);
    if (--calls_ == 0) set_threads_(threads_before_);
    call_ended_.notify_one();
  }

 private:
  // Debian's build has a table of 128 buffers, and its own threads may hold half of them.
  static constexpr int most_buffers = 64;

  void* find(const char* name) const {
    if (void* address = dlsym(handle_, name)) return address;
    throw Error(fmt::format("{} lacks the routine {}", NODEKIN_OPENBLAS, name));
  }

  // Some releases give wrong products on some processors. This one is too large for their special
  // kernels for small matrices, and exact: entry (i, j) is the sum over k of (i + k)·(j + k).
  [[nodiscard]] bool multiplies_correctly() const {
    constexpr int size = 101;
    constexpr int sum = size * (size - 1) / 2;
    constexpr int squares = sum * ((2 * size) - 1) / 3;
    std::vector<double> factor;
    std::vector<double> expected;
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        factor.push_back(row + column);
        expected.push_back((size * row * column) + ((row + column) * sum) + squares);
      }
    }
    std::vector<double> product(factor.size());
    routines.dgemm('N', 'N', size, size, size, 1, factor.data(), size, factor.data(), size, 0,
                   product.data(), size);
    return product == expected;
  }

  int (*get_threads_)() = reinterpret_cast<int (*)()>(find("openblas_get_num_threads"));
  void (*set_threads_)(int) = reinterpret_cast<void (*)(int)>(find("openblas_set_num_threads"));
  std::mutex mutex_;
  std::condition_variable call_ended_;
  int calls_ = 0;
  int buffers_ = 0;
  int threads_before_ = 1;
};

Library& library() {
  static Library loaded;
  return loaded;
}

}  // namespace

OpenBlas::OpenBlas() { library().enter(); }
OpenBlas::~OpenBlas() { library().leave(); }
const Routines* OpenBlas::operator->() const { return &library().routines; }

}  // namespace nodekin::dense
