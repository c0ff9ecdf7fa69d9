// A thread-safe pool of objects that are expensive to construct, such as workers with warm caches.
#pragma once

#include <array>
#include <atomic>
#include <exception>
#include <memory>

namespace hinshi {

// The pool uses atomics and no lock, because a fork could leave a lock held forever.
template <class T>
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  ~Pool() {
    for (auto& idle : idle_) delete idle.load();
  }

  // A borrowed object, which returns to the pool at the end of the scope. If an exception ends the
  // scope, the object may be inconsistent, so it is destroyed.
  class Loan {
   public:
    Loan(Pool& pool, T* object) : pool_(pool), object_(object) {}
    ~Loan() {
      if (std::uncaught_exceptions() == exceptions_) pool_.give_back(object_);
    }

    T& operator*() const { return *object_; }
    T* operator->() const { return object_.get(); }

   private:
    Pool& pool_;
    std::unique_ptr<T> object_;
    int exceptions_ = std::uncaught_exceptions();
  };

  // Borrows an idle object, or else constructs one from the arguments.
  template <class... Arguments>
  Loan borrow(const Arguments&... arguments) {
    for (auto& idle : idle_) {
      if (T* object = idle.exchange(nullptr)) return {*this, object};
    }
    return {*this, new T(arguments...)};
  }

 private:
  void give_back(std::unique_ptr<T>& object) {
    for (auto& idle : idle_) {
      T* empty = nullptr;
      if (idle.compare_exchange_strong(empty, object.get())) {
        object.release();
        return;
      }
    }
  }

  static constexpr size_t kMaxIdleObjects = 64;  // Any more are destroyed when they are returned.

  std::array<std::atomic<T*>, kMaxIdleObjects> idle_{};
};

}  // namespace hinshi
