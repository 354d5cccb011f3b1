#pragma once

#include "oracle/Judgement.h"

#include "llvm/ADT/DenseMap.h"

namespace lanesmith::guided {

/// What the compiler under test did with a program. It is kept in comments at the end of the case,
/// so that libFuzzer can load, share and merge a corpus with no compiler at hand.
struct Feedback {
  /// None if the case has no such comments.
  static std::optional<Feedback> in(llvm::StringRef Case);
  std::string comments() const;

  /// Whether one of these passes changed it. Any program suits an empty list.
  bool suits(llvm::ArrayRef<std::string> Aims) const;

  std::vector<std::string> ChangedBy;
  /// The signals that few programs had reached before it.
  std::vector<uint32_t> Rare;
  uint64_t Milliseconds = 0;
};

/// Knows which signals are rare among a campaign's programs that suit its aims.
class Census {
public:
  explicit Census(std::vector<std::string> Aims) : Aims(std::move(Aims)) {}

  Feedback add(const Judgement &Seen);

private:
  std::vector<std::string> Aims;
  llvm::DenseMap<uint32_t, uint64_t> Programs;
};

} // namespace lanesmith::guided
