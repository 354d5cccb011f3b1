#include "support/Output.h"

#include "support/Folder.h"
#include "support/InputError.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace lanesmith {
namespace {

using testing::ElementsAre;

/// Stands in for a full disk.
class SmallFiles {
public:
  SmallFiles() {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &Before);
    const rlimit Small{8, Before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &Small);
  }
  ~SmallFiles() { setrlimit(RLIMIT_FSIZE, &Before); }

private:
  rlimit Before{};
};

std::string outcomeOf(llvm::Error Result) {
  const bool IsRefusal = Result.isA<InputError>();
  return !llvm::errorToBool(std::move(Result)) ? "written" : IsRefusal ? "refused" : "failed";
}

class Output : public testing::Test {
protected:
  std::vector<std::string> files() const { return valueOf(filesBelow(Folder.path("."), "")); }

  ScratchFolder Folder;
};

TEST_F(Output, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const std::string Path = Folder.write("100%/a", "old");
  EXPECT_EQ((SmallFiles(), outcomeOf(writeFile(Path, "longer than the disk"))), "failed");
  EXPECT_EQ(Folder.read("100%/a"), "old");
  EXPECT_THAT(files(), ElementsAre(Folder.path("./100%/a")));
}

TEST_F(Output, ALinkAndThePermissionsStay) {
  const std::string Path = Folder.writeScript("a", ""), Link = Folder.path("link");
  ASSERT_EQ(symlink("a", Link.c_str()), 0);
  EXPECT_EQ(outcomeOf(writeFile(Link, "new")), "written");
  EXPECT_EQ(Folder.read("a"), "new");
  EXPECT_TRUE(fs::is_symlink_file(Link));
  EXPECT_EQ(*fs::getPermissions(Path), fs::owner_all);
}

TEST_F(Output, InputsDatabasesAndBrokenLinksAreRefused) {
  const std::string Input = Folder.write("in", "x");
  ASSERT_EQ(link(Input.c_str(), Folder.path("same").c_str()), 0);
  ASSERT_EQ(symlink("gone", Folder.path("broken").c_str()), 0);
  Folder.write("db", llvm::StringRef("SQLite format 3\0rest", 20));
  for (const char *Name : {"in", "./in", "same", "broken", "db", "", "new/"})
    EXPECT_EQ(outcomeOf(checkOutput(Folder.path(Name), Input)), "refused") << Name;
  EXPECT_EQ(outcomeOf(checkOutput("")), "refused");
  EXPECT_EQ(outcomeOf(checkOutput(Folder.path("no/folder"))), "failed");
  for (const std::string &Path : {Folder.path("broken/"), Folder.path("in/sub"), std::string()})
    EXPECT_EQ(outcomeOf(FolderUpdate(Path).add("a", "")), "refused") << Path;
}

TEST_F(Output, AFolderGetsAllOfItsFilesOrNone) {
  auto Add = [&](llvm::StringRef Last) {
    FolderUpdate Update(Folder.path("new/out"));
    llvm::cantFail(Update.add("sub/a", "short"));
    llvm::Error Failure = Update.add("b", Last);
    return outcomeOf(Failure ? std::move(Failure) : Update.commit());
  };
  EXPECT_EQ((SmallFiles(), Add("longer than the disk")), "failed");
  EXPECT_FALSE(fs::exists(Folder.path("new")));
  EXPECT_EQ(Add("b"), "written");
  EXPECT_EQ(Add("b"), "written");
  EXPECT_EQ(Add("other"), "refused");
  EXPECT_EQ(Folder.read("new/out/b"), "b");
  EXPECT_EQ(files().size(), 2U);
}

} // namespace
} // namespace lanesmith
