// As little of <atomic> as nvccw's ports need.
#pragma once

namespace std {
template <class T> struct atomic {
  T value;
  operator T() const { return value; }
  void operator=(T other) { value = other; }
  T exchange(T other);
};
}
