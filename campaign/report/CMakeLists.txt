file(READ Report.css style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Report.css)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/campaign/report/Style.inc
  CONTENT "R\"css(@style@)css\"\n" @ONLY)

lanesmith_library(report
  SOURCES Chart.cpp Digest.cpp FeatureSection.cpp FindingSection.cpp HistorySection.cpp
          LayoutPictures.cpp Listing.cpp Markup.cpp RacePictures.cpp Report.cpp
          ThroughputSection.cpp
  LINK lanesmith_campaign)
