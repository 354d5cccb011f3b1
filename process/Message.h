#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/ErrorHandling.h"

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

// Turns values into a worker's request or reply, and back. Both ends are the same executable, so
// there is no versioning, and a malformed message is a broken invariant.
//
// Trivially copyable types, strings, vectors, optionals and two-way variants need nothing. Any
// other struct lists its members once, for both directions, in a function beside it:
//
//   void fields(auto &Visit, Job &J) { Visit(J.Name, J.Inputs); }

namespace lanesmith {
namespace message {

/// Walks a value, and passes each run of its bytes to `Stream`, which copies them out or in.
template <typename Stream>
struct Walker {
  Stream Bytes;

  template <typename... Ts>
  void operator()(Ts &...Values) {
    (walk(Values), ...);
  }

private:
  template <typename T>
  void walk(T &Value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      Bytes(reinterpret_cast<char *>(&Value), sizeof Value);
    else
      fields(*this, Value);
  }

  void walk(std::string &Text) { walkSequence(Text); }

  template <typename T>
  void walk(std::vector<T> &Elements) {
    walkSequence(Elements);
  }

  template <typename T>
  void walk(std::optional<T> &Maybe) {
    bool Present = Maybe.has_value();
    walk(Present);
    if (Present)
      walk(Maybe ? *Maybe : Maybe.emplace());
  }

  template <typename... Alternatives>
  void walk(std::variant<Alternatives...> &Any) {
    size_t Index = Any.index();
    walk(Index);
    if (Index != Any.index())
      Any = std::array{std::variant<Alternatives...>(Alternatives())...}.at(Index);
    std::visit(*this, Any);
  }

  template <typename Sequence>
  void walkSequence(Sequence &Elements) {
    size_t Size = Elements.size();
    walk(Size);
    if (Size != Elements.size())
      Elements.resize(Size);
    if constexpr (std::is_trivially_copyable_v<typename Sequence::value_type>)
      Bytes(reinterpret_cast<char *>(Elements.data()), Size * sizeof Elements[0]);
    else
      for (auto &Element : Elements)
        walk(Element);
  }
};

struct Appender {
  std::string Message;

  void operator()(const char *Start, size_t Size) { Message += llvm::StringRef(Start, Size); }
};

struct Consumer {
  llvm::StringRef Rest;

  void operator()(char *Start, size_t Size) {
    if (Size > Rest.size())
      llvm::reportFatalInternalError("a message between processes is cut short");
    std::copy_n(Rest.begin(), Size, Start);
    Rest = Rest.drop_front(Size);
  }
};

} // namespace message

template <typename T>
std::string packMessage(const T &Value) {
  message::Walker<message::Appender> Walk;
  // The walk changes a value only where the stream says something else than the value does.
  Walk(const_cast<T &>(Value));
  return std::move(Walk.Bytes.Message);
}

template <typename T>
T unpackMessage(llvm::StringRef Message) {
  message::Walker<message::Consumer> Walk{{Message}};
  T Value{};
  Walk(Value);
  return Value;
}

} // namespace lanesmith
