#pragma once

#include "llvm/Support/JSON.h"

#include <map>

namespace lanesmith {

/// Counts programs by the message that says why they were not judged. Messages that differ only in
/// their numbers, names and types are one reason.
class Reasons {
public:
  struct Reason {
    /// That of the first program.
    std::string Message;
    uint64_t Programs = 0, FirstIndex = 0;
  };

  void add(llvm::StringRef Message, uint64_t Index);
  std::vector<Reason> commonestFirst() const;
  uint64_t programs() const;

  friend llvm::json::Value toJSON(const Reasons &All);
  friend bool fromJSON(const llvm::json::Value &V, Reasons &All, llvm::json::Path Where);

private:
  std::map<std::string, Reason> ByForm;
};

} // namespace lanesmith
