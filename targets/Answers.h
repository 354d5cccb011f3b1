#pragma once

#include "targets/Target.h"

#include "llvm/Support/JSON.h"

// Reads what a command says. Nothing in it is trusted: an error names the field that is wrong.

namespace lanesmith {

inline constexpr int ProtocolVersion = 1;

llvm::Error readGreeting(const llvm::json::Value &Answer);

/// Fills in all of `Choice` but `Options` and `Make`.
llvm::Error readDescription(const llvm::json::Value &Answer, TargetChoice &Choice);

llvm::Expected<Compilation> readCompiled(const llvm::json::Value &Answer, lane::ProgramOp Program);

llvm::Expected<Attachments> readAttachments(const llvm::json::Value &Answer);

/// The features by name, each with its group, for a command to choose from.
llvm::json::Value featureVocabulary();

/// A compiler's words as a problem: one line of bounded length, and lines that all end.
Problem problemFrom(Verdict Kind, llvm::StringRef Summary, llvm::StringRef Log);

} // namespace lanesmith
