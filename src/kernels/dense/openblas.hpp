// The BLAS and LAPACK routines that nodekin calls, from OpenBLAS, each on the calling thread alone.
//
// The library is loaded at first use. If it were linked, every command would wait some
// milliseconds for it, and it would start a thread on every core.
#pragma once

#include <cstddef>
#include <type_traits>

namespace nodekin::dense {

/// A Fortran routine. It takes each number by address, and then the length of each letter.
template <class... Parameters>
struct Routine {
  void* address;

  void operator()(Parameters... arguments) const {
    [this](auto... pointers) {
      using Length = std::size_t;
      using Function = void (*)(decltype(pointers)..., Length, Length, Length, Length);
      reinterpret_cast<Function>(address)(pointers..., 1, 1, 1, 1);
    }(pointer_to(arguments)...);
  }

 private:
  template <class Type>
  static auto pointer_to(Type& argument) {
    if constexpr (std::is_pointer_v<Type>) {
      return argument;
    } else {
      return &argument;
    }
  }
};

/// LAPACK's manual describes each one's arguments.
struct Routines {
  using In = const double*;
  using Out = double*;

  Routine<char, char, int, int, int, double, In, int, In, int, double, Out, int> dgemm;
  Routine<char, char, char, char, int, int, double, In, int, Out, int> dtrsm, dtrmm;
  Routine<char, int, Out, int, int*> dpotrf, dlauum;
  Routine<char, char, int, Out, int, int*> dtrtri;
  Routine<char, int, Out, int, Out, Out, Out, Out, int, int*> dsytrd;
  Routine<char, int, Out, Out, Out, int, Out, int, int*, int, int*> dstedc;
  Routine<char, char, int, int, In, int, In, Out, int> dlarft;
  Routine<char, char, char, char, int, int, int, In, int, In, int, Out, int, Out, int> dlarfb;
};

/// Access for one call, as in `OpenBlas()->dgemm(...)`. Another part of the process, such as
/// conda's NumPy, may share the library, so its thread count is put back when our last call ends.
class OpenBlas {
 public:
  /// Throws Error if the library is missing or unfit.
  OpenBlas();
  ~OpenBlas();
  OpenBlas(const OpenBlas&) = delete;
  OpenBlas& operator=(const OpenBlas&) = delete;

  const Routines* operator->() const;
};

}  // namespace nodekin::dense
