#include "campaign/guided/Guides.h"

#include "corpus/Files.h"
#include "process/PrivateFolder.h"

#include <gmock/gmock.h>

namespace lanesmith::guided {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// The guides here are shell scripts.
class StandInGuides : public testing::Test {
protected:
  void install(const std::string &Script, Limits Bounds = JudgePool::DefaultLimits) {
    Unwrap(addFiles(
        Folder->path(),
        NamedFile{.Name = "guide", .Contents = "#!/bin/bash\n" + Script, .IsExecutable = true}));
    Running.emplace(GuideOptions{Folder->path() + "/guide", "1", Folder->path()},
                    StreamOptions{.PerProgram = Bounds});
  }

  /// A program, or else the error.
  std::string next(llvm::ArrayRef<FeatureSet> Avoided = {}) {
    while (true) {
      if (!Running->owed())
        Unwrap(Running->ask(Avoided));
      llvm::Expected<std::optional<std::string>> Given = Running->take(100ms);
      if (!Given || *Given)
        return Given ? **Given : llvm::toString(Given.takeError());
    }
  }

  llvm::ExitOnError Unwrap;
  std::shared_ptr<PrivateFolder> Folder = Unwrap(PrivateFolder::make());
  std::optional<Guides> Running;
};

TEST_F(StandInGuides, AreToldWhatToAvoid) {
  install(R"(while read -r sets; do printf '\0\0not %s\0' "$sets"; done)");
  EXPECT_EQ(next({{Feature::Calls, Feature::Loops}, {Feature::I1}}), "not calls,loops i1");
  EXPECT_EQ(next(), "not ");
}

TEST_F(StandInGuides, TheProgramThatOneDiesOfIsGivenOnceAndTheNextGoesOn) {
  install(R"(echo >>"$0.starts"
             (($(wc -l <"$0.starts") > 2)) || { printf fatal >&4; kill -SEGV $$; }
             while read -r; do printf 'sound\0'; done)");
  EXPECT_EQ(next(), "fatal");
  EXPECT_EQ(next(), "sound");
}

TEST_F(StandInGuides, OneThatHangsIsKilled) {
  install("printf endless >&4; sleep 1000", {500ms});
  EXPECT_EQ(next(), "endless");
}

TEST_F(StandInGuides, HaveALimitOnMemory) {
  install(R"sh(read -r; printf '%s\0' "$(ulimit -d)")sh", {3min, 1 << 30});
  uint64_t Kilobytes = 0;
  EXPECT_FALSE(llvm::StringRef(next()).getAsInteger(10, Kilobytes));
}

TEST_F(StandInGuides, OneThatCannotRunIsAnError) {
  install("echo no such library >&2; exit 7");
  EXPECT_THAT(next(),
              HasSubstr("guide keeps ending, this time with exit status 7\nno such library"));
}

} // namespace
} // namespace lanesmith::guided
