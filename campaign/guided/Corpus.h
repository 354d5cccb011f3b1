#pragma once

#include "generator/Generator.h"

#include "llvm/Support/Chrono.h"

// A corpus is a folder of cases. libFuzzer names those that it adds by their SHA-1, and writes them
// in place, so a kill or a full disk may leave one cut short.

namespace lanesmith::guided {

/// The programs of a corpus that a campaign can use, in order of path.
class SeedPrograms {
public:
  /// Leaves out the files that were written after `Until`. An error names a folder that cannot be
  /// read, or a `.mlir` file that is no case.
  static llvm::Expected<SeedPrograms> list(llvm::StringRef Folder, GeneratorOptions Wanted,
                                           std::optional<llvm::sys::TimePoint<>> Until = {});

  /// Leaves out the programs whose feedback says that none of these passes changes them.
  void keepTo(llvm::ArrayRef<std::string> Aims);

  bool isDone() const { return NextPath == Paths.size(); }
  /// How many programs `read` has given.
  uint64_t given() const { return Given; }
  /// Reads one more file. None if it holds no case, or one that is not as wanted.
  std::optional<std::string> read();
  /// Whether any file has a program to give.
  bool hasAny();

private:
  std::optional<std::string> programIn(llvm::StringRef Path);

  GeneratorOptions Wanted;
  std::vector<std::string> Paths;
  size_t NextPath = 0;
  uint64_t Given = 0;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};

struct Minimised {
  size_t Before = 0, After = 0;
};

/// Deletes the programs that reach nothing that the others do not, by libFuzzer's merge. It deletes
/// only valid cases that libFuzzer has named, and is safe to kill.
llvm::Expected<Minimised> minimise(const std::string &Folder, const std::string &Executable);

} // namespace lanesmith::guided
