// Objects that are costly to make, kept for whichever thread needs one next.
#pragma once

#include <array>
#include <atomic>
#include <exception>
#include <memory>

namespace hinshi {

// It has no lock, since a fork could leave one held for ever.
template <class T>
class Pool {
 public:
  Pool() = default;
  Pool(const Pool&) = delete;
  ~Pool() {
    for (auto& idle : idle_) delete idle.load();
  }

  // Gives its object back as it ends. After an exception, which may have left it half changed, the
  // object is dropped.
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

  // An idle object, or else one made from the arguments.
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

  std::array<std::atomic<T*>, 64> idle_{};
};

}  // namespace hinshi
