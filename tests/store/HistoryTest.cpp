#include "tests/store/Campaigns.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

/// One finding, in a database whose clock runs backwards.
class Nights {
public:
  /// Each returns the status that the campaign ends with. A build is "NAME" or "NAME VERSION".
  std::string fails(llvm::StringRef Build, const std::string &KnownCase = "") {
    Observations Seen = reducedTo("key");
    Seen.Met["key"].KnownCase = KnownCase;
    return run(Build, Seen);
  }
  std::string passes(llvm::StringRef Build) { return run(Build, {.Passed = {"key"}}); }
  std::string cannotTell(llvm::StringRef Build) { return run(Build, {}); }
  std::string mark(EventKind Kind) {
    llvm::cantFail(Db.mark(1, Event{Kind}));
    return status();
  }
  std::string merge(Nights &Other) {
    llvm::cantFail(Db.merge(Other.Db));
    return status();
  }

  std::string history() {
    std::string Names;
    for (const Finding &F : valueOf(Db.findings()))
      for (const Event &E : F.Events)
        Names += (Names.empty() ? "" : " ") + eventName(E.Kind).str();
    return Names;
  }

private:
  std::string run(llvm::StringRef Build, const Observations &Seen) {
    auto [Name, Version] = Build.split(' ');
    save(Db, begin(Db, {.CompilerVersion = Version.str(), .CompilerBuild = Name.str()}), Seen);
    return status();
  }

  /// Also holds the view for SQL to the same.
  std::string status() {
    std::string Derived = statusName(valueOf(Db.finding(1))->State).str(), Published;
    Sqlite Reader = valueOf(Sqlite::open(Folder.path("test.db"), /*MayCreate=*/false));
    llvm::cantFail(Reader.read([&] {
      Reader.run("SELECT status FROM finding_list", {}, [&](Sqlite::Row R) { R.into(Published); });
    }));
    EXPECT_EQ(Published, Derived);
    return Derived;
  }

  ScratchFolder Folder;
  Store Db =
      storeAt(Folder.path("test.db"), [Time = 9999]() mutable { return std::to_string(--Time); });
};

using enum EventKind;

TEST(History, AFindingThatALaterBuildFailsOnAgainIsBack) {
  Nights N;
  EXPECT_EQ(N.fails("a"), "new");
  EXPECT_EQ(N.mark(Known), "known");
  EXPECT_EQ(N.passes("b"), "fixed");
  EXPECT_EQ(N.passes("c"), "fixed");
  EXPECT_EQ(N.fails("d"), "back");
  EXPECT_EQ(N.fails("e"), "back");
  EXPECT_EQ(N.mark(Known), "known");
  EXPECT_EQ(N.fails("f"), "known");
  EXPECT_EQ(N.passes("g"), "fixed");
  EXPECT_EQ(N.history(), "known fixed back known fixed");
}

TEST(History, AReleaseKeepsItsStatusBesideNightlyBuildsThatHaveTheFix) {
  Nights N;
  N.fails("release");
  N.mark(Known);
  for (const char *Nightly : {"a", "b", "b", "c"}) {
    EXPECT_EQ(N.passes(Nightly), "fixed");
    EXPECT_EQ(N.fails("release"), "known");
  }
  EXPECT_EQ(N.history(), "known fixed");
}

TEST(History, AReleaseFromBeforeTheBugFixesNothing) {
  for (bool HasVersions : {true, false}) {
    Nights N;
    const std::string Old = HasVersions ? " 3.8.0" : "", Next = HasVersions ? " 3.9.0.dev1" : "";
    N.fails("a" + Next);
    N.mark(Known);
    EXPECT_EQ(N.passes("release" + Old), "fixed");
    // With no versions, the order in which the database saw them is all that there is to go by.
    EXPECT_EQ(N.fails("b" + Next), HasVersions ? "known" : "back");
    N.mark(Known);
    for (const char *Nightly : {"c", "d"}) {
      EXPECT_EQ(N.passes("release" + Old), "fixed");
      EXPECT_EQ(N.fails(Nightly + Next), "known");
    }
  }
}

TEST(History, AnOlderReleaseThatIsTestedLateIsNoRegression) {
  Nights N;
  N.fails("a 3.7.0");
  N.mark(Known);
  N.passes("b 3.9.0");
  EXPECT_EQ(N.fails("c 3.8.0"), "known");
  EXPECT_EQ(N.fails("d 3.10.0"), "back");
}

TEST(History, OneBuildCanFailAndPassByTurns) {
  Nights N;
  N.fails("a");
  EXPECT_EQ(N.passes("a"), "fixed");
  EXPECT_EQ(N.fails("a"), "back");
  EXPECT_EQ(N.passes("a"), "fixed");
  EXPECT_EQ(N.history(), "fixed back fixed");
}

TEST(History, AMarkTakesEffectAtOnce) {
  Nights N;
  N.fails("a");
  N.passes("b");
  for (EventKind Kind : {Known, New, Ignored, Fixed, Known})
    EXPECT_EQ(N.mark(Kind), eventName(Kind));
  N.mark(Fixed);
  EXPECT_EQ(N.fails("a"), "back");
  N.mark(Ignored);
  EXPECT_EQ(N.passes("c"), "ignored");
}

TEST(History, ABuildThatCannotTellHasTheStatusOfTheLastThatCould) {
  Nights N;
  N.fails("a");
  EXPECT_EQ(N.cannotTell("b"), "new");
  N.passes("c");
  EXPECT_EQ(N.cannotTell("d"), "fixed");
}

TEST(History, AKnownCaseExcusesItForOneCampaign) {
  Nights N;
  EXPECT_EQ(N.fails("a", "known/a.mlir"), "known");
  EXPECT_EQ(N.fails("a"), "new");
}

TEST(History, OfWhatWasDoneApartThatWhichHidesLeastHolds) {
  auto Merged = [](auto Here, auto There) {
    Nights A, B;
    A.fails("a");
    B.merge(A);
    Here(A);
    There(B);
    std::string Status = A.merge(B);
    EXPECT_EQ(B.merge(A), Status);
    return Status;
  };
  auto Fails = [](Nights &N) { N.fails("a"); };
  auto Marks = [](EventKind Kind) { return [Kind](Nights &N) { N.mark(Kind); }; };
  EXPECT_EQ(Merged(Fails, Marks(Fixed)), "back");
  EXPECT_EQ(Merged(Fails, Marks(Known)), "known");
  EXPECT_EQ(Merged(Fails, [](Nights &N) { N.passes("b"); }), "new");
  EXPECT_EQ(Merged(Marks(Ignored), Marks(Known)), "known");
  EXPECT_EQ(Merged(Marks(New), Marks(Known)), "new");
}

} // namespace
} // namespace lanesmith
